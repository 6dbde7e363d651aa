"""Real Ollama and real llama.cpp on loopback, with a model small enough for a CPU. .ci/model-servers installs them."""

import os
import subprocess
from contextlib import contextmanager
from pathlib import Path

import httpx

from tests.support.back_ends import free_ports, wait_for
from tests.support.needs import lacking

MODEL = "smol"
_CHATML = "{{ range .Messages }}<|im_start|>{{ .Role }}\n{{ .Content }}<|im_end|>\n{{ end }}<|im_start|>assistant\n"
# More threads wait for each other so busily that they run slower while other tests run too.
_THREADS = 1


class ModelServers:
    """Whichever server is running has the same address, so that a restart does not make another entrant."""

    def __init__(self, folder):
        if not (installed := os.environ.get("CUBEMARK_TEST_MODEL_SERVERS")):
            lacking("Ollama and llama.cpp are not installed; `source .ci/model-servers` installs them")
        self._installed, self._folder, [self._port] = Path(installed), folder, free_ports(1)
        self.origin = f"http://127.0.0.1:{self._port}"
        weights = self._installed / "weights"
        (folder / "Modelfile").write_text(
            f'FROM {weights}\nTEMPLATE """{_CHATML}"""\nPARAMETER num_thread {_THREADS}\n'
        )
        with self.ollama(256):
            command = [self._installed / "ollama/bin/ollama", "create", MODEL]
            subprocess.run(
                command, cwd=folder, env=self._environment(256), check=True, capture_output=True, timeout=600
            )

    def ollama(self, context):
        return self._serve([self._installed / "ollama/bin/ollama", "serve"], context, "/api/version")

    def llamacpp(self, context):
        # Ollama has converted the weights to GGUF, which llama.cpp reads too.
        [gguf] = [blob for blob in (self._folder / "models/blobs").iterdir() if _is_gguf(blob)]
        flags = f"--alias {MODEL} -c {context} -np 1 -t {_THREADS} --host 127.0.0.1 --port {self._port} --offline"
        program = self._installed / "llama.cpp/bin/llama-server"
        return self._serve([program, "-m", gguf, "--chat-template", "chatml", *flags.split()], context, "/health")

    def _environment(self, context):
        return {
            "PATH": os.environ["PATH"],
            "HOME": str(self._folder),
            "OLLAMA_MODELS": str(self._folder / "models"),
            "OLLAMA_HOST": self.origin,
            "OLLAMA_NO_CLOUD": "1",
            "OLLAMA_CONTEXT_LENGTH": str(context),
        }

    @contextmanager
    def _serve(self, command, context, health_path):
        log = self._folder / "server.log"

        def is_ready():
            assert process.poll() is None, log.read_text()
            try:
                return httpx.get(self.origin + health_path, trust_env=False).is_success
            except httpx.TransportError:
                return False

        with (
            log.open("w") as output,
            subprocess.Popen(command, env=self._environment(context), stdout=output, stderr=output) as process,
        ):
            try:
                wait_for(is_ready, seconds=180, pause=0.2)
                yield
            finally:
                process.terminate()


def _is_gguf(path):
    with path.open("rb") as file:
        return file.read(4) == b"GGUF"
