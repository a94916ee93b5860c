"""A worker process: reads orders from standard input, and answers on standard output."""

import os
import pickle
import signal
import sys
import threading
from queue import SimpleQueue


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints must not land among the answers
    messages: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=(messages,), daemon=True).start()

    from .execute import Order, execute, preload

    def answer(value: object) -> None:
        try:
            pickle.dump(value, answers)
            answers.flush()
        except OSError:
            os._exit(1)

    while True:
        message = pickle.loads(messages.get())
        if isinstance(message, Order):
            answer(execute(message, answer))
        else:
            preload(message)


def _listen(messages: SimpleQueue[bytes]) -> None:
    """The input closes when the parent ends, however it ends, and even in the middle of a step."""
    # Not sys.stdin, whose lock would stay held by this thread if the interpreter shut down.
    orders = os.fdopen(os.dup(sys.stdin.fileno()), "rb")
    try:
        while True:
            messages.put(pickle.load(orders))
    finally:
        os._exit(1)


if __name__ == "__main__":
    serve()
