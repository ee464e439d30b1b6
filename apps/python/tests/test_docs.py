import re
from pathlib import Path
from typing import Any


def test_the_documented_environments_play(checkout: Path) -> None:
    page = (checkout / "docs" / "python.md").read_text(encoding="utf-8")
    single, batch = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    names: dict[str, Any] = {}
    exec(single, names)  # noqa: S102
    exec(batch, names)  # noqa: S102
    assert names["env"].score().multiple >= 1
    assert names["info"]["action_mask"].any(axis=1).all()
