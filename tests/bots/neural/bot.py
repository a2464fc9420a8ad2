"""Chooses its moves with a machine-learning runtime, and leaves all of that runtime's settings alone."""

import json
import sys

import numpy as np
import onnxruntime
from onnxruntime.datasets import get_example

session = onnxruntime.InferenceSession(get_example("sigmoid.onnx"))
(model_input,) = session.get_inputs()
print(json.dumps({"hello": {}}), flush=True)
for line in sys.stdin:
    if turn := json.loads(line).get("turn"):
        (values,) = session.run(None, {model_input.name: np.zeros(model_input.shape, np.float32)})
        print(values.max(), file=sys.stderr, flush=True)
        print(json.dumps({"answer": {"id": turn["id"], "move": turn["moves"][values.argmax()]}}), flush=True)
