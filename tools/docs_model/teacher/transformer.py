"""The accurate teacher: RoBERTa's first layers, of which the upper half is fine-tuned."""

from collections.abc import Sequence
from typing import Any

import torch
from torch.ao import quantization
from torch.nn import functional
from transformers import AutoModel

from tools.docs_model.teacher.batches import BASE_MODEL, create_batches

_LAYER_COUNT, _FROZEN_LAYER_COUNT = 8, 4
_TOKENS_PER_BATCH, _WARMUP_STEPS = 600, 40
_INITIAL_LOGIT = -4  # Offsets the sum over tokens.


class Transformer(torch.nn.Module):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self._encoder = AutoModel.from_pretrained(BASE_MODEL, num_hidden_layers=_LAYER_COUNT, add_pooling_layer=False)
        self._head = torch.nn.Linear(self._encoder.config.hidden_size, 1)
        self._encoder.embeddings.requires_grad_(False)
        _freeze_layers(self._encoder.encoder.layer[:_FROZEN_LAYER_COUNT])

    def forward(self, token_ids: Any) -> Any:
        """One chatty token suffices, so the tokens' logits are pooled by a soft maximum."""
        return self._head(self._encoder(token_ids).last_hidden_state)[..., 0].logsumexp(dim=1) + _INITIAL_LOGIT

    def fine_tune(self, rows: Sequence[tuple[str, float]]) -> None:
        """Learn from (text, probability that it is spoken) `rows`, in one epoch without dropout."""
        targets = torch.tensor([probability for _, probability in rows])
        batches = create_batches([text for text, _ in rows], _TOKENS_PER_BATCH)
        layers = self._encoder.encoder.layer[_FROZEN_LAYER_COUNT:]
        groups = [{"params": layers.parameters(), "lr": 8e-5}, {"params": self._head.parameters(), "lr": 5e-4}]
        optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)
        schedule = torch.optim.lr_scheduler.LambdaLR(
            optimizer, lambda step: min((step + 1) / _WARMUP_STEPS, 1 - step / len(batches))
        )
        for indices, token_ids in batches:
            loss = functional.binary_cross_entropy_with_logits(self(token_ids), targets[indices], reduction="sum")
            (loss * len(batches) / len(rows)).backward()
            torch.nn.utils.clip_grad_norm_(layers.parameters(), 1.0)
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()
        _freeze_layers(layers)


def _freeze_layers(layers: Any) -> None:
    """Convert `layers` to 8-bit weights, which nearly halves their time on a CPU."""
    layers.requires_grad_(False)
    quantization.quantize_dynamic(layers, {torch.nn.Linear: quantization.per_channel_dynamic_qconfig}, inplace=True)
