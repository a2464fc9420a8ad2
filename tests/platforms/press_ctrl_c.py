"""Starts each kind of process that the referee has, presses Ctrl-C, and prints which of them kept running."""

import asyncio
import os
import signal
import sys
from pathlib import Path

from referee.match.limits import Limits
from referee.runtime.bot_runtime import BotRuntime
from referee.runtime.processes.process import Process
from referee.runtime.sandbox.portable import Launch
from referee.workers.helper_process import Helper

WAITER = (sys.executable, "-c", "import time\nprint(flush=True)\nfor _ in range(2000): time.sleep(0.1)")


def press_ctrl_c():
    if sys.platform == "win32":
        os.kill(0, signal.CTRL_C_EVENT)
    else:
        os.killpg(os.getpid(), signal.SIGINT)


async def main():
    signal.signal(signal.SIGINT, lambda *_: None)
    async with BotRuntime() as runtime:
        workers = {"worker": Helper("referee.workers.worker"), "report worker": Helper()}
        is_ready = asyncio.Event()
        bot = Process(runtime, Launch(WAITER, Path.cwd(), Limits(sandbox="off")), lambda _: is_ready.set())
        await bot.start()
        await is_ready.wait()
        ordinary = await asyncio.create_subprocess_exec(*WAITER, stdout=asyncio.subprocess.PIPE)
        await ordinary.stdout.readline()

        press_ctrl_c()
        await asyncio.wait_for(ordinary.wait(), 60)
        # On Windows a worker that was waiting for input meets the interrupt only when its input ends.
        await asyncio.sleep(3)
        for worker in workers.values():
            worker.stop()

        print("ordinary child: ended")
        print("bot:", "running" if bot.status is None else "ended")
        for name, worker in workers.items():
            print(f"{name}:", "running" if worker.process.returncode == 0 else "ended")
        await bot.stop(0)
    # The reaper's last act is to remove this folder.
    print("orphan reaper:", "ended" if runtime.folder.exists() else "running")


if __name__ == "__main__":
    asyncio.run(main())
