"""A stand-in for the `spaces` package, whose GPU calls really fork and pickle."""

import multiprocessing
import pickle
from contextvars import ContextVar
from threading import Event

import torch


class Spaces:
    def __init__(self):
        self.decorated, self.calls = [], []  # a call is its visitor and its declared seconds
        self.visitor = ContextVar("visitor", default=None)
        self.refusal = None
        self.free = Event()
        self.free.set()

    def GPU(self, *, duration):
        def decorate(task):
            def call(*arguments):
                self.calls.append((self.visitor.get(), duration(*arguments)))
                self.free.wait()
                if self.refusal:
                    raise self.refusal
                yield from _forked(task, pickle.dumps(arguments))

            self.decorated.append(task)
            return call

        return decorate


def _forked(task, arguments):
    context = multiprocessing.get_context("fork")
    receiving, sending = context.Pipe(duplex=False)

    def work():
        torch.set_num_threads(1)  # OpenMP's threads do not survive a fork
        for result in task(*pickle.loads(arguments)):
            sending.send(result)

    child = context.Process(target=work, daemon=True)
    child.start()
    sending.close()
    try:
        while True:
            yield receiving.recv()
    except EOFError:
        child.join()
    if child.exitcode:
        raise RuntimeError("GPU task aborted")
