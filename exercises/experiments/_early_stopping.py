"""Trains a model with Adam, and keeps the weights that did best on held-out examples."""

import copy
import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from . import progress

Examples = tuple[Tensor, Tensor]  # inputs and targets
UPDATES_BETWEEN_LOOKS = 20


class Look(NamedTuple):
    update: int
    training_loss: float  # the mean since the last look
    held_out_loss: float


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """Seeds torch, on one thread: models this small gain nothing from more, and crawl on a busy machine."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(seed)
            yield
    finally:
        torch.set_num_threads(threads)


def fit(
    model: nn.Module,
    loss: Callable[[Any, Tensor], Tensor],
    training: Examples,
    held_out: Examples,
    updates: int,
    label: str = "",
) -> list[Look]:
    """`loss` takes the model's output and the targets. A label asks for a progress bar."""
    optimizer = torch.optim.Adam(model.parameters(), lr=0.01)
    looks, recent, best, lowest = [], [], model.state_dict(), math.inf
    steps = range(1, updates + 1)
    for update in progress(steps, label) if label else steps:
        batch = torch.randperm(len(training[0]))[:32]
        batch_loss = loss(model.train()(training[0][batch]), training[1][batch])
        batch_loss.backward()
        optimizer.step()
        model.zero_grad()
        recent.append(batch_loss.item())
        if update % UPDATES_BETWEEN_LOOKS == 0 or update == updates:
            with torch.no_grad():
                held_out_loss = loss(model.eval()(held_out[0]), held_out[1]).item()
            looks.append(Look(update, sum(recent) / len(recent), held_out_loss))
            recent = []
            if held_out_loss < lowest:
                best, lowest = copy.deepcopy(model.state_dict()), held_out_loss
    model.load_state_dict(best)
    return looks
