"""An episode with tools, as TRL's ``environment_factory`` wants it."""

import uuid
from types import MethodType
from typing import Any

from queryarena._server import Client, Pack


class RewriteEpisode:
    """Has a method for each of the server's tools, which takes a query and returns text.

    TRL offers the model every public method but ``reset``, so there are no others. The answer is
    the model's last reply, which ``RewriteReward`` scores. The arguments are those of that class.
    """

    def __init__(
        self,
        url: str | None = None,
        *,
        engine: str | None = None,
        token: str | None = None,
        tasks: Pack | None = None,
    ) -> None:
        self._client = Client(url, engine, token, tasks)
        self._session_id = str(uuid.uuid4())
        self.tools = [self._method(**tool) for tool in self._client.get("/tools")["tools"]]
        for tool in self.tools:
            setattr(self, tool.__name__, tool)

    def _method(self, name: str, description: str, parameters: dict[str, Any]) -> MethodType:
        def call(self: RewriteEpisode, query: str) -> str:
            action = {"type": "call_tool", "tool_name": name, "arguments": {"query": query}}
            reply = self._client.post("/step", session_id=self._session_id, action=action)
            error, result = reply["observation"]["error"], reply["observation"]["result"]
            return f"Error: {error['message']}" if error else str(result["content"][0]["text"])

        # Frameworks make a tool's schema from its name, annotations and docstring.
        call.__name__ = name
        argument = parameters["properties"]["query"]["description"]
        call.__doc__ = f"{description}\n\nArgs:\n    query: {argument}"
        return MethodType(call, self)

    def reset(
        self,
        *,
        task_id: str,
        seed: int | None = None,
        max_tool_calls: int | None = None,
        **other_columns: Any,
    ) -> None:
        """Starts on a row of ``prompt_dataset``, whose prompt already shows the task."""
        self._client.post(
            "/reset",
            session_id=self._session_id,
            task_id=task_id,
            seed=seed,
            max_tool_calls=max_tool_calls,
        )

    def __enter__(self) -> "RewriteEpisode":  # noqa: PYI034 (Python 3.10 has no Self)
        return self

    def __exit__(self, *error: object) -> None:
        """Frees its place on the server, which otherwise waits for it to fall idle."""
        params = {"session_id": self._session_id}
        self._client.post(
            "/mcp", jsonrpc="2.0", id=1, method="openenv/session/close", params=params
        )
