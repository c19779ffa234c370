"""A loopback server with the APIs of OpenAI and Anthropic, which misbehaves when told to."""

import json
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Answer:
    """A body that is not bytes is sent as JSON. With no status, the connection is dropped."""

    body: object = b""
    status: int | None = 200
    headers: dict = field(default_factory=dict)
    delay: float = 0.0


@dataclass
class Seen:
    path: str
    headers: dict
    body: dict


def completion(text, finish="stop", usage=(100, 10), logprobs=None, **message):
    """`logprobs` maps the candidates for the first token, likeliest first, to theirs."""
    choice = {"index": 0, "finish_reason": finish}
    choice["message"] = {"role": "assistant", "content": text, **message}
    if logprobs:
        top = [{"token": t, "logprob": p, "bytes": None} for t, p in logprobs.items()]
        choice["logprobs"] = {"content": [top[0] | {"top_logprobs": top}]}
    body = {"id": "1", "object": "chat.completion", "created": 1, "model": "m", "choices": [choice]}
    if usage:
        counts = {"prompt_tokens": usage[0], "completion_tokens": usage[1]}
        body["usage"] = counts | {"total_tokens": sum(usage)}
    return Answer(body)


def anthropic_message(text, stop_reason="end_turn"):
    content = [{"type": "text", "text": text}] if text else []
    body = {"id": "1", "type": "message", "role": "assistant", "model": "m", "content": content}
    usage = {"input_tokens": 100, "output_tokens": 10}
    return Answer(body | {"stop_reason": stop_reason, "usage": usage})


def failure(status, message="It went wrong.", headers=None, **fields):
    return Answer({"error": {"message": message, **fields}}, status, headers or {})


class ModelServer(ThreadingHTTPServer):
    """`script` is a function of the request's body, or a list whose last answer repeats.

    An answer is an `Answer`, or the text of a completion. `pages` are what GET requests find.
    """

    request_queue_size = 128

    def __init__(self, script=("ok",)):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.script, self.pages, self.requests = script, {}, []
        self.in_flight = self.most_in_flight = 0
        self.lock, self.closing = threading.Lock(), threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    @property
    def bodies(self):
        return [request.body for request in self.requests]

    def answer(self, request):
        with self.lock:
            turn = len(self.requests)
            self.requests.append(request)
            self.in_flight += 1
            self.most_in_flight = max(self.most_in_flight, self.in_flight)
        script = self.script
        answer = script(request.body) if callable(script) else script[min(turn, len(script) - 1)]
        answer = completion(answer) if isinstance(answer, str) else answer
        self.closing.wait(answer.delay)
        with self.lock:
            self.in_flight -= 1
        return answer

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        page = self.server.pages.get(self.path)
        self._send(Answer(page) if page else failure(404))

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        headers = {name.lower(): value for name, value in self.headers.items()}
        self._send(self.server.answer(Seen(self.path, headers, body)))

    def _send(self, answer):
        if answer.status is None:
            return
        data = answer.body if isinstance(answer.body, bytes) else json.dumps(answer.body).encode()
        headers = {"Content-Type": "application/json", "Content-Length": len(data)}
        with suppress(ConnectionError):  # the client has timed out
            self.send_response(answer.status)
            for name, value in (headers | answer.headers).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(data)

    def log_message(self, *_):
        pass
