"""Installs the wheel, and then the repository by its URL, outside the checkout, and uses each as a newcomer would."""

import json
import os
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
import venv
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[1]
SCRIPTS = "Scripts" if os.name == "nt" else "bin"


def ask(url: str, body: bytes | None = None) -> bytes:
    with urllib.request.urlopen(urllib.request.Request(url, body, {"Content-Type": "application/json"})) as response:
        return bytes(response.read())


def use(command: Path, scratch: Path) -> None:
    scratch.mkdir()
    environment = os.environ | {"RUBRICATOR_HOME": str(scratch / "home")}
    subprocess.run([command, "extension", "-o", "extension"], cwd=scratch, env=environment, check=True)
    assert any((scratch / "extension").rglob("manifest.json"))

    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    serve = [str(command), "serve", "--no-browser", "--sample", "en", "--port", str(port)]
    url = f"http://127.0.0.1:{port}"
    with subprocess.Popen(serve, cwd=scratch, env=environment, stdout=subprocess.DEVNULL) as server:
        try:
            deadline = time.monotonic() + 300
            while True:
                try:
                    answer = json.loads(ask(f"{url}/api/classify", b'{"text": "The striker scored in the final."}'))
                    break
                except OSError:
                    if server.poll() is not None or time.monotonic() > deadline:
                        raise
                    time.sleep(0.5)
            assert answer["category"] == "Sport", answer
            assert b"Rubricator" in ask(url)
            assert ask(f"{url}/rubricator.js")
        finally:
            server.terminate()


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        subprocess.run([sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", scratch, CHECKOUT], check=True)
        sources = {"wheel": str(next(scratch.glob("*.whl"))), "repository": f"git+{CHECKOUT.as_uri()}"}
        for kind, source in sources.items():
            scripts = scratch / f"{kind}-environment" / SCRIPTS
            venv.create(scripts.parent, with_pip=True)
            subprocess.run([scripts / "python", "-m", "pip", "install", "-q", source], cwd=scratch, check=True)
            use(scripts / "rubricator", scratch / kind)
            print(f"Installed from the {kind}, it serves and writes the extension.")


if __name__ == "__main__":
    main()
