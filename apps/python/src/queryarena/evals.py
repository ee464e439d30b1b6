"""The rewrite game for Inspect, as the task ``queryarena/rewrite``.

Inspect logs the arguments of tasks, solvers and scorers, so none is a token: set QUERYARENA_TOKEN.
"""

from asyncio import to_thread
from collections.abc import Callable

from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.model import ChatMessageSystem, ChatMessageUser
from inspect_ai.scorer import Score, Scorer, Target, mean, scorer, stderr
from inspect_ai.solver import Generate, Solver, TaskState, solver
from inspect_ai.tool import Tool, ToolDef

from queryarena._server import Client
from queryarena.episode import RewriteEpisode
from queryarena.prompts import prompt_dataset

_MESSAGES = {"system": ChatMessageSystem, "user": ChatMessageUser}


@task
def rewrite(
    split: str = "test",
    variants: int = 1,
    prompt_version: int | None = None,
    max_tool_calls: int = 0,
    url: str | None = None,
    engine: str | None = None,
    tasks: str | None = None,
) -> Task:
    """Make slow SQL queries faster. The arguments are those of ``prompt_dataset``."""
    rows = prompt_dataset(
        split,
        variants=variants,
        prompt_version=prompt_version,
        max_tool_calls=max_tool_calls,
        url=url,
        engine=engine,
        tasks=tasks,
    )
    samples = [
        Sample(
            id=f"{row['task_id']}-{row['seed']}",
            input=[_MESSAGES[m["role"]](content=m["content"]) for m in row.pop("prompt")],
            metadata=row,
        )
        for row in rows
    ]
    return Task(
        dataset=samples,
        solver=rewrite_solver(url, engine, tasks),
        scorer=rewrite_scorer(url, engine, tasks),
        version=rows[0]["prompt_version"],
    )


@solver
def rewrite_solver(
    url: str | None = None, engine: str | None = None, tasks: str | None = None
) -> Solver:
    """Generates an answer, after the tool calls that the sample's ``max_tool_calls`` allows."""

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        if budget := state.metadata.get("max_tool_calls"):
            with await to_thread(RewriteEpisode, url, engine=engine, tasks=tasks) as episode:
                await to_thread(episode.reset, **state.metadata)
                state.tools = [_tool(method) for method in episode.tools]
                for _ in range(budget):
                    state = await generate(state, tool_calls="single")
                    if state.messages[-1].role != "tool":
                        return state
            state.tool_choice = "none"
        return await generate(state, tool_calls="none")

    return solve


def _tool(method: Callable[[str], str]) -> Tool:
    async def call(query: str) -> str:
        return await to_thread(method, query)

    call.__doc__ = method.__doc__
    return ToolDef(call, name=method.__name__).as_tool()


@scorer(metrics=[mean(), stderr(cluster="task_id")])
def rewrite_scorer(
    url: str | None = None, engine: str | None = None, tasks: str | None = None
) -> Scorer:
    """The grader's total for the last reply. A task that cannot be graded is left unscored."""
    client = Client(url, engine, tasks=tasks)

    async def score(state: TaskState, target: Target) -> Score:
        reply = state.output.completion
        instance = {name: state.metadata[name] for name in ("task_id", "seed")}
        (grade,) = await to_thread(client.grade, [instance | {"rewritten_query": reply}])
        reasons = {"answer": reply, "explanation": grade["message"], "metadata": grade}
        if grade["task_ungradable"]:
            return Score.unscored(**reasons)
        return Score(value=grade["total"], **reasons)

    return score
