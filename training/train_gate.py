"""Train the sentence gate, and write its weights file. See README.md in this folder."""

import argparse
import random
from pathlib import Path

import numpy as np
import torch
from examples import Example, read_examples
from minilm import WIDTH, MiniLM
from torch import nn
from torch.nn import functional

from causal_cartographer.extraction.gate_network import FARTHEST, MARKS, WEIGHTS_FILE

PAIR_WIDTH = 96
BATCH = 16
MASK = 103
IGNORED = -100


class Gate(nn.Module):
    """The same arithmetic as `gate_network.py`, in batches and with gradients."""

    def __init__(self) -> None:
        super().__init__()
        self.encoder = MiniLM()
        self.heads = nn.ModuleDict(
            {
                "sentence": nn.Linear(WIDTH, 1),
                "boundary": nn.Linear(WIDTH, 3),
                "mark": nn.Linear(WIDTH, len(MARKS) + 1),
                "ends": nn.Linear(WIDTH, 4 * PAIR_WIDTH),
                "distance": nn.Embedding(2 * FARTHEST + 1, PAIR_WIDTH),
                "pair": nn.Linear(PAIR_WIDTH, 1),
            }
        )
        nn.init.normal_(self.heads["distance"].weight, std=0.1)
        nn.init.constant_(self.heads["pair"].bias, -3)

    def forward(self, ids: torch.Tensor, segments: torch.Tensor, firsts: torch.Tensor) -> tuple:
        with torch.autocast("cpu", torch.bfloat16):
            states = self.encoder(ids, segments).float()
        words = states.gather(1, firsts[..., None].expand(-1, -1, WIDTH))
        cause, effect, forward, backward = self.heads["ends"](words).chunk(4, -1)
        place = torch.arange(words.shape[1])
        gap = place[None] - place[:, None]
        reach = (gap.abs().clamp(min=1) ** -0.5)[..., None]
        ahead, behind = forward.cumsum(1), backward.cumsum(1)
        between = (ahead[:, None] + ahead.neg()[:, :, None]) * (reach * (gap > 0)[..., None])
        between += (behind[:, :, None] + behind.neg()[:, None]) * (reach * (gap < 0)[..., None])
        distance = self.heads["distance"](gap.clamp(-FARTHEST, FARTHEST) + FARTHEST)
        hidden = (cause[:, :, None] + effect[:, None] + between + distance).relu()
        return (
            self.heads["sentence"](states[:, 0])[:, 0],
            self.heads["boundary"](words),
            self.heads["mark"](words),
            self.heads["pair"](hidden)[..., 0],
        )


def padded(rows: list[list[int]]) -> torch.Tensor:
    return nn.utils.rnn.pad_sequence([torch.tensor(row) for row in rows], batch_first=True)


def loss_of(gate: Gate, batch: list[Example]) -> torch.Tensor:
    ids, firsts = padded([e.tokens.ids for e in batch]), padded([e.tokens.firsts for e in batch])
    boundary, mark = torch.full_like(firsts, IGNORED), torch.full_like(firsts, IGNORED)
    expected, inside = torch.zeros(firsts.shape), torch.zeros(firsts.shape)
    pair = torch.zeros(*firsts.shape, firsts.shape[1])
    for row, example in enumerate(batch):
        boundary[row, : len(example.tokens.words)] = 0
        inside[row, : len(example.tokens.words)] = 0.12
        for start, end, sign in example.phrases:
            boundary[row, start:end], boundary[row, start] = 2, 1
            mark[row, start:end] = MARKS.index(sign[0])
            expected[row, start:end] = float(sign.endswith("~"))
            inside[row, start:end] = 1 / (end - start)
        for cause, effect, firm in example.claims:
            ends = (slice(*example.phrases[end][:2]) for end in (cause, effect))
            pair[row, *ends] = 1 if firm else 0.5
    # Hiding some words of the phrases makes it learn the wording, not what usually causes what.
    in_phrase = torch.zeros_like(ids).scatter(1, firsts, (boundary > 0).long()).bool()
    ids = ids.masked_fill(in_phrase & (torch.rand(ids.shape) < 0.1), MASK)
    causal, boundaries, marks, pairs = gate(ids, padded([e.tokens.segments for e in batch]), firsts)
    binary = functional.binary_cross_entropy_with_logits
    weights = inside[:, :, None] * inside[:, None]
    marked = (mark != IGNORED).float()
    return (
        0.5 * binary(causal, torch.tensor([float(e.causal) for e in batch]), reduction="sum")
        + 0.15 * functional.cross_entropy(boundaries.transpose(1, 2), boundary, reduction="sum")
        + 0.15 * functional.cross_entropy(marks[..., :-1].transpose(1, 2), mark, reduction="sum")
        + 0.1 * binary(marks[..., -1], expected, marked, reduction="sum")
        + binary(pairs, pair, weights, reduction="sum")
    ) / len(batch)


def one_epoch(examples: list[Example], rng: random.Random) -> list[list[Example]]:
    """Batches of like length. Real claims come twice, and half of the real rest sit out."""
    chosen = [e for e in examples if e.corpus != "beige_book" or e.claims or rng.random() < 0.5]
    chosen += [e for e in examples if e.corpus == "beige_book" and e.claims]
    chosen.sort(key=lambda e: len(e.tokens.ids) + 4 * rng.random())
    batches = [chosen[start : start + BATCH] for start in range(0, len(chosen), BATCH)]
    rng.shuffle(batches)
    return batches


def train(examples: list[Example], epochs: int, seed: int) -> Gate:
    torch.manual_seed(seed)
    rng, gate = random.Random(seed), Gate().train()
    plan = [one_epoch(examples, rng) for _ in range(epochs)]
    steps = sum(map(len, plan))
    groups = [
        {"params": gate.encoder.parameters(), "lr": 2.5e-4},
        {"params": gate.heads.parameters(), "lr": 1.5e-3},
    ]
    optimiser = torch.optim.AdamW(groups, weight_decay=0, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / 150, 1 - step / steps)
    )
    for epoch, batches in enumerate(plan, 1):
        total = 0.0
        for batch in batches:
            loss = loss_of(gate, batch)
            loss.backward()
            nn.utils.clip_grad_norm_(gate.parameters(), 3.0)
            optimiser.step()
            schedule.step()
            optimiser.zero_grad()
            total += loss.item()
        print(f"epoch {epoch}: loss {total / len(batches):.3f}", flush=True)
    return gate


def save(gate: Gate, path: Path) -> None:
    """Keep the heads, and how far the encoder moved, rounded to about two bits a weight."""
    arrays = {f"head.{name}": t.half().numpy() for name, t in gate.heads.state_dict().items()}
    for name, tensor in gate.encoder.tuned.items():
        moved = (tensor.detach() - gate.encoder.base[name]).numpy()
        step = moved.std() / (1 if moved.ndim == 2 else 16) + 1e-12
        arrays[f"moves.{name}"] = np.round(moved / step).clip(-127, 127).astype(np.int8)
        arrays[f"step.{name}"] = np.float32(step)
    np.savez_compressed(path, **arrays)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", type=Path, help="Beige Book sections, as JSON Lines")
    parser.add_argument("news", type=Path, help="the Causal News Corpus's training set")
    parser.add_argument("--out", type=Path, default=WEIGHTS_FILE)
    parser.add_argument("--epochs", type=int, default=6)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--all", action="store_true", help="train on the held-out examples too")
    args = parser.parse_args()
    read = read_examples(args.sections, args.news)
    kept = [example for example in read if args.all or not example.held_out]
    save(train(kept, args.epochs, args.seed), args.out)
