"""Evaluates a model with tools: python inspect_eval.py PROVIDER/MODEL [PACK]"""

import sys

import inspect_ai
from queryarena.evals import rewrite

model, pack = sys.argv[1], sys.argv[2] if len(sys.argv) > 2 else None

inspect_ai.eval(rewrite(split="validation", max_tool_calls=4, tasks=pack), model=model)
