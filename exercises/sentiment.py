"""Sentiment: a PyTorch model that reads a review and says whether it is positive.

B is the batch, T the steps, V the size of the vocabulary, E that of an embedding and H the hidden size. A label is 1
for a positive review and 0 for a negative one. A logit z stands for the probability sigmoid(z) that it is positive.

The checks put weights of their own into your model, and give your functions a small model of their own, so no mark
depends on a training run. Words are taken exactly as they are given, so "The" and "the" are two words. Nothing changes
its arguments, except where a task says so.
"""

import numpy as np
import torch
from torch import Tensor, nn

from exercises.given import PAD, UNK, Array


class SentimentModel(nn.Module):
    """Embedding -> recurrent layer -> dense layer, giving one logit for each review.

    Give the model these three layers, under any names, and no other parameters:

        an nn.Embedding     V rows of size E
        a recurrent layer   nn.RNN (with tanh), nn.LSTM or nn.GRU, as `cell` is "rnn", "lstm" or "gru": one layer, one
                            direction, with biases. nn.RNNCell, nn.LSTMCell or nn.GRUCell in a loop will do as well
        an nn.Linear        from H to `outputs`, which is 1 or 2, with a bias

    All three are trained. There is no dropout, and no activation between them.

    The layers keep PyTorch's initial weights, except for the LSTM's biases. PyTorch has two bias vectors of size 4H,
    which it adds, each in the order input, forget, candidate, output. In a new model their sum must be 1 for the
    forget gate and 0 for the other three.

    Example: with model = SentimentModel("lstm", 45, 24, 32, outputs=2), sum(p.numel() for p in model.parameters()) is
    8,570.
    """

    def __init__(
        self, cell: str, vocabulary_size: int, embedding_size: int, hidden_size: int, outputs: int = 1
    ) -> None:
        super().__init__()
        raise NotImplementedError

    def forward(self, ids: Tensor) -> Tensor:
        """Return the logits, of shape (B,), also when B is 1.

        ids: (B, T), integers. Each row is one review of at least one word. PAD may fill a row at its front or at its
        end, but never stands between two words. The rows come in any order, and even the longest may be padded.

        Each review starts from a state of zeros, in every call. The dense layer reads the hidden state h after the
        review's last word. With one output, that output is the logit. With two, (negative, positive), the logit is
        positive - negative, whose sigmoid is the softmax's probability of "positive".

        Padding must not change the answer: [5, 6], [5, 6, PAD] and [PAD, PAD, 5, 6] get the same logit, whatever the
        embedding's row for PAD holds. Keras does this with mask_zero=True. PyTorch's padding_idx does not: a step on a
        vector of zeros still moves the state.

        Example: take an "rnn" with E = H = 1 and one output, in which id 4 has the embedding 0.5, all other weights
        are 1 and all biases 0. The ids [[4, 4], [4, PAD], [PAD, 4]] give [0.7452, 0.4621, 0.4621], because
        tanh(0.5) = 0.4621 and tanh(0.5 + 0.4621) = 0.7452.
        """
        raise NotImplementedError


def train_step(
    model: nn.Module, optimizer: torch.optim.Optimizer, ids: Tensor, labels: Tensor, max_norm: float
) -> float:
    """Train the model on one batch, and return the loss that it had before the update, as a Python float.

    model: any module for which model(ids) gives logits z of shape (B,). B may be 1. Some of its parameters may be
    frozen, and so have no gradient.
    optimizer: any optimizer over the model's parameters. It takes exactly one step, which changes the model.
    labels: (B,), each 0.0 or 1.0, already of the logits' dtype.

    The loss is the binary cross-entropy, averaged over the batch:

        loss = mean(-y log(p) - (1 - y) log(1 - p))      where p = sigmoid(z) and y is the label

    The loss and its gradient must be right for logits as far out as -60 and 60, where p may round to exactly 1.

    The step uses the gradient of this batch's loss alone, with nothing left over from an earlier call. If the norm of
    that gradient, over all parameters together, is above `max_norm`, it is first scaled down to that norm. PyTorch's
    own clipping, which adds 1e-6 to the norm, is accepted.

    Example: this model's logit is its only parameter, now 0:
    model = nn.Sequential(nn.Embedding.from_pretrained(torch.zeros(1, 1), freeze=False), nn.Flatten(0)). With
    optimizer = torch.optim.SGD(model.parameters(), lr=1), ids = torch.tensor([[0]]), labels = torch.ones(1) and
    max_norm = 1, the loss is log(2), so the result is about 0.6931. The gradient is -0.5, so the parameter moves to
    0.5, or to 0.2 if max_norm is 0.2.
    """
    raise NotImplementedError


def majority_baseline(train_labels: Array, test_labels: Array) -> float:
    """Return the test accuracy, from 0 to 1, of always answering with the commonest training label.

    train_labels, test_labels: 1-D integer arrays of zeros and ones, not empty, of any two lengths. Either may hold
    only one of the labels. If both labels are equally common in training, the answer is always 1.

    This accuracy can be had without reading a word, so a model is of use only as far as it does better.

    Example: majority_baseline(np.array([0, 0, 1]), np.array([1, 0, 1, 1])) is 0.25.
    """
    raise NotImplementedError


def probe_words(model: nn.Module, words: list[str], vocabulary: dict[str, int]) -> dict[str, float]:
    """Ask the model about each word alone, and return a dict from each word to its probability of "positive".

    model: any module that turns ids of shape (B, T) into logits of shape (B,), and ignores PAD. It is not changed.
    words: one or more different words.
    vocabulary: word to id. A word that is not in it is read as UNK, and keeps its own spelling in the result.

    Each word is a whole review, of that one id: put no START before it. The probabilities are Python floats.

    Example: a model gives the logit 2 for the review [4] and 0 for [UNK], so it acts as
    model = (lambda ids: 2.0 * (ids[:, 0] == 4)). Then probe_words(model, ["great", "zebra"], {"great": 4, "dull": 5})
    is about {"great": 0.8808, "zebra": 0.5}.
    """
    raise NotImplementedError


def load_pretrained(
    embedding: nn.Embedding, vocabulary: dict[str, int], vectors: dict[str, Array], freeze: bool
) -> int:
    """Copy pretrained vectors into the layer, and return how many words of the vocabulary got one.

    embedding: a float32 layer of V rows of size E. It is changed in place, and stays float32.
    vocabulary: word to id, which is that word's row. Its entries may be in any order.
    vectors: word to a float64 NumPy array of shape (E,), as read from a GloVe or word2vec file. It may hold words that
    the vocabulary lacks, and may lack some or all of the vocabulary's.

    Every other row stays as it was: those of the reserved ids, and those of words without a vector.

    Afterwards the layer's weight takes no gradient if `freeze` is true, and does take one if it is false, whichever
    was the case before.

    Example: with embedding = nn.Embedding(6, 2), vocabulary = {"good": 4, "plot": 5},
    vectors = {"good": np.array([0.1, 0.2]), "cat": np.array([0.3, 0.4])} and freeze = True, row 4 becomes [0.1, 0.2],
    no other row changes, and the result is 1.
    """
    raise NotImplementedError
