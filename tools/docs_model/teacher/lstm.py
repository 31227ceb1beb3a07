"""The fast teacher: a bidirectional LSTM with max pooling, over RoBERTa's frozen token embeddings."""

from collections.abc import Sequence
from typing import Any

import torch
from torch.nn import functional
from transformers import AutoModel

from tools.docs_model.teacher.batches import BASE_MODEL, create_batches

_PROJECTION_SIZE, _STATE_SIZE, _TOKENS_PER_BATCH = 192, 128, 1400


class Lstm(torch.nn.Module):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        embeddings = AutoModel.from_pretrained(BASE_MODEL).get_input_embeddings().weight.detach()
        self._embeddings = functional.layer_norm(embeddings - embeddings.mean(0), embeddings.shape[1:])
        self._projection = torch.nn.Linear(embeddings.shape[1], _PROJECTION_SIZE)
        self._lstm = torch.nn.LSTM(_PROJECTION_SIZE, _STATE_SIZE, batch_first=True, bidirectional=True)
        self._head = torch.nn.Linear(2 * _STATE_SIZE + _PROJECTION_SIZE, 1)
        self._optimizer = torch.optim.AdamW(self.parameters(), weight_decay=0.05)

    def forward(self, token_ids: Any) -> Any:
        inputs = functional.gelu(self._projection(functional.dropout(self._embeddings[token_ids], 0.15, self.training)))
        return self._head(torch.cat([self._lstm(inputs)[0], inputs], dim=-1).amax(dim=1))[:, 0]

    def train_epoch(self, rows: Sequence[tuple[str, float]], learning_rate: float) -> None:
        """Learn from (text, probability that it is spoken) `rows`."""
        targets = torch.tensor([probability for _, probability in rows])
        self._optimizer.param_groups[0]["lr"] = learning_rate
        self.train()
        for indices, token_ids in create_batches([text for text, _ in rows], _TOKENS_PER_BATCH):
            functional.binary_cross_entropy_with_logits(self(token_ids), targets[indices]).backward()
            self._optimizer.step()
            self._optimizer.zero_grad()
