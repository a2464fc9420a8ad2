"""A league's repository on disk, and stand-ins for GitHub and GitLab that run its own CI steps."""

import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path

import yaml

from tests.support.folders import quick_bot, toml

PIN = "git+https://example.org/arena@0123abc"
TOKEN = "the-jobs-token"
NEW_PATH = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"


def league_file(path, **keys):
    """It has only keys that every release knows. The clock is wide, so that a busy machine fails no test."""
    usual = {"game": "epervier", "bots": ["bots/*"], "deals": 6, "options": {"max_turns": 1}}
    usual |= {"clock": {"move_ms": 20_000, "start_ms": 60_000}, "site": {"replays": 0}}
    Path(path).write_text(toml(usual | {"gates": {"faults": True, "builds": True}} | keys))


def small_league(folder, **keys):
    """Three quick bots, which play 36 short matches."""
    shutil.rmtree(f"{folder}/bots", ignore_errors=True)
    for name, choice in {
        "first": "moves[0]",
        "last": "moves[-1]",
        "middle": "moves[len(moves) // 2]",
    }.items():
        quick_bot(f"{folder}/bots/{name}", choice)
    league_file(f"{folder}/league.toml", **keys)


def git(folder, *words):
    identity = ["-c", "user.name=Ann", "-c", "user.email=ann@example.org"]
    done = subprocess.run(["git", *identity, *map(str, words)], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


@dataclass
class Job:
    folder: Path
    passed: bool = True
    log: str = ""

    @property
    def summary(self):
        return (self.folder / "summary.md").read_text()


@dataclass
class Host:
    """It serves the folder `work` as the repository `origin.git`, and keeps all that a job leaves behind."""

    root: Path = field(default_factory=Path.cwd)
    jobs: list = field(default_factory=list)
    path: str = NEW_PATH

    def __post_init__(self):
        self.work, self.origin, self.cache = (self.root / name for name in ("work", "origin.git", "cache"))
        self.site, self.artifacts, self.tools = (self.root / name for name in ("site", "artifacts", "tools"))
        git(self.root, "init", "--bare", "--initial-branch=main", self.origin)
        git(self.work, "init", "--initial-branch=main")
        git(self.work, "remote", "add", "origin", self.origin)
        self.tools.mkdir()
        for name in "pip", "sudo", "python3":  # the referee and bubblewrap are installed already
            (self.tools / name).write_text(f'#!/bin/sh\necho "{name} $*"\n')
            (self.tools / name).chmod(0o755)

    def commit(self, branch="main"):
        git(self.work, "checkout", "-B", branch)
        git(self.work, "add", "--all")
        git(self.work, "commit", "--allow-empty", "--message", "Change the league")
        git(self.work, "push", "--force", "origin", branch)
        return git(self.work, "rev-parse", "HEAD")

    def new_job(self):
        self.jobs.append(job := Job(self.root / f"job{len(self.jobs)}"))
        job.folder.mkdir()
        return job

    def shell(self, job, script, folder, variables):
        variables = os.environ | {"PATH": f"{self.tools}{os.pathsep}{self.path}"} | variables
        done = subprocess.run(
            ["bash", "-e", "-c", script], cwd=folder, env=variables, capture_output=True, text=True
        )
        job.log += done.stdout + done.stderr
        return done.returncode == 0

    def readable(self):
        """All that a pull request could read: the repository, the cache, the site, artifacts and logs."""
        objects = ["git", "cat-file", "--batch-all-objects", "--batch"]
        parts = [subprocess.run(objects, cwd=self.origin, capture_output=True, check=True).stdout]
        for folder in self.cache, self.site, self.artifacts:
            parts += [path.read_bytes() for path in folder.rglob("*") if path.is_file()]
        return b"\n".join([*parts, *(job.log.encode() for job in self.jobs)])


class GitHub(Host):
    def push(self, **variables):
        self.commit()
        return self.run("push", **variables)

    def propose(self):
        """The changes in `work` become a pull request, and `work` goes back to main."""
        self.commit("proposal")
        git(self.work, "checkout", "--detach", "main")
        git(self.work, "merge", "--no-ff", "--no-edit", "proposal")
        git(self.work, "push", "--force", "origin", "HEAD:refs/pull/1/merge")
        job = self.run("pull_request")
        git(self.work, "checkout", "main")
        return job

    def run(self, event, **variables):
        """Run the one job of the event that plays. `variables` replace those of the workflow."""
        files = [yaml.safe_load(path.read_text()) for path in self.work.glob(".github/workflows/*.yml")]
        (workflow,) = [file for file in files if event in file[True]]  # YAML reads the key `on` as true
        if called := next(iter(workflow["jobs"].values())).get("uses"):
            workflow = yaml.safe_load((self.work / called).read_text())
        job, ref = self.new_job(), "refs/pull/1/merge" if event == "pull_request" else "refs/heads/main"
        context = {
            "github.event_name": event,
            "github.ref": ref,
            "github.ref_name": ref.split("/", 2)[2],
            "github.event.repository.default_branch": "main",
            "github.token": TOKEN,
            "github.run_id": len(self.jobs),
        }
        (spec,) = [
            spec
            for spec in workflow["jobs"].values()
            if "needs" not in spec and _evaluate(spec.get("if", "1"), context, job)
        ]
        at_the_end = []
        for step in spec["steps"]:
            condition = step.get("if", "1")
            if not job.passed and not re.search(r"always\(\)|cancelled\(\)", condition):
                continue
            if not _evaluate(condition, context, job):
                continue
            given = {
                key: _filled(value, context, job)
                for key, value in step.get("with", step.get("env", {})).items()
            }
            if "uses" in step:
                self._act(step["uses"].split("@")[0].removeprefix("actions/"), given, job, ref, at_the_end)
                continue
            folder = job.folder / step.get("working-directory", spec["defaults"]["run"]["working-directory"])
            own = {"GITHUB_STEP_SUMMARY": str(job.folder / "summary.md"), "REFEREE_CACHE": str(_builds(job))}
            passed = self.shell(job, step["run"], folder, own | given | variables)
            context[f"steps.{step.get('id')}.outcome"] = "success" if passed else "failure"
            job.passed &= passed
        for action in at_the_end if job.passed else ():
            action()
        return job

    def _act(self, action, given, job, ref, at_the_end):
        path = given.get("path", "")
        path = _builds(job) if path == "~/.cache/epervier-arena" else job.folder / path
        if action == "checkout":
            git(job.folder, "init", path)
            git(path, "remote", "add", "origin", self.origin.as_uri())
            git(path, "fetch", f"--depth={given.get('fetch-depth', 1)}", "origin", given.get("ref") or ref)
            git(path, "checkout", "--detach", "FETCH_HEAD")
        elif action.startswith("cache"):
            folder = self.cache / sha256(given["path"].encode()).hexdigest()  # a cache belongs to its path
            found = sorted(folder.glob(f"{given.get('restore-keys')}*"), key=os.path.getctime)
            if action != "cache/save" and found:
                _copy(found[-1], path)
            if action == "cache/save":
                _copy(path, folder / given["key"])
            if action == "cache" and not (folder / given["key"]).exists():
                at_the_end.append(lambda: _copy(path, folder / given["key"]))
        elif action == "upload-pages-artifact" and ref == "refs/heads/main":
            shutil.rmtree(self.site, ignore_errors=True)
            _copy(path, self.site)
        elif action.startswith("upload"):
            _copy(path, self.artifacts / job.folder.name)
        else:
            assert action == "setup-python"


class GitLab(Host):
    """Its jobs share one build folder, as they do on a shell runner."""

    def run(self, name, branch="main", project="origin", **variables):
        """The job runs in that project, which is the league's own or a fork beside it."""
        loader = type("Loader", (yaml.SafeLoader,), {})
        loader.add_constructor("!reference", lambda own, node: own.construct_sequence(node))
        file = yaml.load((self.work / ".gitlab-ci.yml").read_text(), loader)
        lines = [
            line
            for item in file[name]["script"]
            for line in (file[item[0]][item[1]] if isinstance(item, list) else [item])
        ]
        job, build = self.new_job(), self.root / "build"
        if not build.exists():
            git(self.root, "clone", self.origin, build)
        git(build, "remote", "set-url", "origin", repository := self.root / f"{project}.git")
        git(build, "fetch", "origin", branch)
        git(build, "checkout", "--force", "--detach", "FETCH_HEAD")
        git(build, "clean", "-ffdx")
        known = {
            "CI_PROJECT_DIR": str(build),
            "CI_REPOSITORY_URL": str(repository),
            "CI_DEFAULT_BRANCH": "main",
            "CI_MERGE_REQUEST_TARGET_BRANCH_NAME": "main",
            "CI_MERGE_REQUEST_PROJECT_PATH": "origin",
            "CI_PROJECT_PATH": project,
        }
        known |= {key: text.replace("$CI_PROJECT_DIR", str(build)) for key, text in file["variables"].items()}
        job.passed = self.shell(job, "\n".join(lines), build, known | variables)
        self.shell(job, "\n".join(file[name].get("after_script", ())), build, known | variables)
        for path in file[name]["artifacts"]["paths"]:
            _copy(build / path, job.folder / path)
        return job


def _builds(job):
    return job.folder.parent / "home" / job.folder.name


def _copy(source, target):
    if source.is_dir():
        shutil.copytree(source, target, symlinks=True, dirs_exist_ok=True)


def _filled(value, context, job):
    return re.sub(r"\$\{\{(.*?)\}\}", lambda found: str(_evaluate(found[1], context, job) or ""), str(value))


def _evaluate(expression, context, job):
    """The few operators of GitHub's expressions that the workflows use have the same meaning in Python."""

    def hash_files(*patterns):
        paths = [path for pattern in patterns for path in job.folder.glob(pattern.replace("**", "**/*"))]
        contents = [path.read_bytes() for path in sorted(paths) if path.is_file()]
        return sha256(b"".join(contents)).hexdigest() if contents else ""

    text = expression.removeprefix("${{").removesuffix("}}")
    text = re.sub(r"\b(github|steps|inputs)\.[\w.]+", lambda name: repr(context.get(name[0], "")), text)
    text = re.sub("!(?!=)", " not ", text.replace("&&", " and ").replace("||", " or "))
    return eval(text.strip(), {"hashFiles": hash_files, "always": lambda: True, "cancelled": lambda: False})
