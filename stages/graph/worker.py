"""A worker process: takes over its standard input for orders, and its output for answers."""

import os
import pickle
import signal
import threading
from queue import SimpleQueue
from typing import IO


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints must not land among the answers
    # On Windows, a library that looks at descriptor 0 as it loads (SciPy does) hangs for as long
    # as another thread waits on the pipe there.
    orders = os.fdopen(os.dup(0), "rb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    messages: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=(orders, messages), daemon=True).start()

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


def _listen(orders: IO[bytes], messages: SimpleQueue[bytes]) -> None:
    """The input closes when the parent ends, however it ends, and even in the middle of a step."""
    try:
        while True:
            messages.put(pickle.load(orders))
    finally:
        os._exit(1)


if __name__ == "__main__":
    serve()
