"""A child process and its log."""

import json
import os
import re
import signal
import subprocess
import time
from pathlib import Path
from typing import Any

TIMEOUT_S = 120  # to start or to stop, on a loaded machine
LOG_TAIL_BYTES = 16384

Json = dict[str, Any]


def read_json(path: Path) -> Json:
    """Empty if the file is missing or damaged."""
    try:
        return dict(json.loads(path.read_text(encoding="utf-8")))
    except (OSError, ValueError):
        return {}


class ChildProcess:
    def __init__(self, name: str, command: list[str], log: Path,
                 environment: dict[str, str] | None = None) -> None:
        self.name = name
        self.log = log
        self.was_stopped = False
        # The user's own settings must not send a server to another folder, port or sidecar.
        inherited = {key: value for key, value in os.environ.items() if self.inherits(key)}
        with log.open("w") as output:
            # In a group of its own, so that Ctrl-C reaches only the soak, which stops it in turn.
            self.process = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=output, stderr=output,
                env=inherited | (environment or {}), process_group=0)

    @staticmethod
    def inherits(variable: str) -> bool:
        is_ours = variable.startswith(("SWITCHBACK_", "AGONES_"))
        return not is_ours or variable in ("SWITCHBACK_VECTORS", "SWITCHBACK_INSTALL")

    def running(self) -> bool:
        return self.process.poll() is None

    def log_tail(self, lines: int = 40) -> str:
        with self.log.open("rb") as log:
            log.seek(max(0, self.log.stat().st_size - LOG_TAIL_BYTES))
            return "\n".join(log.read().decode(errors="replace").splitlines()[-lines:])

    def memory(self) -> int | None:
        """Resident bytes, while it runs."""
        if not self.running():
            return None
        status = Path(f"/proc/{self.process.pid}/status").read_text(encoding="utf-8")
        resident = re.search(r"VmRSS:\s*(\d+)", status)
        return int(resident[1]) * 1024 if resident else None

    def stop(self) -> float:
        """Returns the seconds that it took."""
        start = time.monotonic()
        if self.running():
            self.was_stopped = True
            self.process.terminate()
            try:
                self.process.wait(TIMEOUT_S)
            except subprocess.TimeoutExpired:
                self.kill()
                self.process.wait()
        return time.monotonic() - start

    def kill(self) -> None:
        self.process.kill()

    def exit_text(self) -> str:
        status = self.process.returncode
        return f"status {status}" if status >= 0 else f'"{signal.strsignal(-status)}"'
