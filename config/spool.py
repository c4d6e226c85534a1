"""The broker that needs nothing installed: Kombu's filesystem transport, made safe under load.

The stock transport shows a message before it is fully written, and a worker that reads one such stops for good.
"""

import time
import uuid
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from queue import Empty
from typing import Any

from kombu.transport import filesystem, virtual
from kombu.utils.json import dumps, loads


class Channel(filesystem.Channel):
    # Bindings then stay in memory, where a killed process cannot leave them half written.
    supports_fanout = False
    get_table = virtual.Channel.get_table

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)  # type: ignore[no-untyped-call]
        self._folder = Path(self.transport_options["folder"])
        self._listed: dict[str, list[Path]] = defaultdict(list)

    def _put(self, queue: str, payload: Any, **kwargs: Any) -> None:  # type: ignore[override]
        self._folder.mkdir(exist_ok=True)
        draft = self._folder / f"{time.time_ns()}-{uuid.uuid4().hex}.{queue}.new"
        try:
            draft.write_text(dumps(payload))
            draft.replace(draft.with_suffix(".msg"))
        finally:
            draft.unlink(missing_ok=True)

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        # One listing serves a whole backlog.
        listed = self._listed[queue]
        if not listed:
            listed.extend(sorted(self._folder.glob(f"*.{queue}.msg"), reverse=True))
        while listed:
            path = listed.pop()
            # Another worker took it, or a power cut left it empty. A sweep finds the work either way.
            with suppress(FileNotFoundError, ValueError):
                message = path.read_bytes()
                path.unlink()
                return loads(message)
        raise Empty

    def _size(self, queue: str) -> int:
        return sum(1 for _ in self._folder.glob(f"*.{queue}.msg"))


class Transport(filesystem.Transport):
    Channel = Channel
    polling_interval = 0.05
