import gzip
import hashlib

import pytest
import torch

from mlp.data.mnist import FOLDER, mnist
from mlp.training import randomness
from mlp.training.augmentation import Distortion
from mlp.training.batches import Batches
from mlp.training.plan import Plan
from mlp.training.scaling import Scaling
from tests.support import small

CPU = torch.device("cpu")
PUBLISHED_MD5 = {
    "train-images-idx3-ubyte": "6bbc9ace898e44ae57da46a324031adb",
    "train-labels-idx1-ubyte": "a25bea736e30d166cdddb491f175f624",
    "t10k-images-idx3-ubyte": "2646ac647ad5339dbf082846283269ea",
    "t10k-labels-idx1-ubyte": "27ae3e4e09519cfbb04c329615203637",
}


@pytest.mark.parametrize("name", PUBLISHED_MD5)
def test_mnist_is_the_published_data(name):
    content = gzip.decompress((FOLDER / f"{name}.gz").read_bytes())
    assert hashlib.md5(content).hexdigest() == PUBLISHED_MD5[name]


def test_mnist_is_split_in_file_order():
    splits = mnist().train, mnist().validation, mnist().test
    assert [split.inputs.shape for split in splits] == [(50000, 784), (10000, 784), (10000, 784)]
    first_labels = [split.labels[:4].tolist() for split in splits]
    assert first_labels == [[5, 0, 4, 1], [3, 8, 6, 9], [7, 2, 1, 0]]


def test_random_numbers_are_uniform_independent_and_addressable():
    table = randomness.uniform(1, "a", range(20_000), 8, CPU)
    assert torch.equal(randomness.uniform(1, "a", range(700, 710), 8, CPU), table[700:710])
    assert (table.histc(10, 0, 1) / table.numel() - 0.1).abs().max() < 0.004
    others = [randomness.uniform(*key, range(20_000), 8, CPU) for key in ((2, "a"), (1, "b"))]
    correlations = torch.cat([table, *others], dim=1).T.corrcoef() - torch.eye(24)
    assert correlations.abs().max() < 0.04


def test_centring_subtracts_the_average_training_digit():
    inputs = mnist().train.inputs[:1234]
    assert Scaling.fit(inputs, 255, centred=True)(inputs).mean(dim=0).abs().max() < 1e-5
    assert torch.equal(Scaling.fit(inputs, 256, centred=False)(inputs), inputs / 256)


def epoch_of(settings, epoch):
    plan = Plan.start(settings)
    examples = mnist().train[: settings.train_size]
    batches = Batches(examples, Scaling(1, torch.zeros(784)), plan)
    return [batches[epoch * plan.steps_per_epoch + i] for i in range(plan.steps_per_epoch)]


def test_an_epoch_shows_every_example_once_in_a_new_order():
    def ink(shuffle, epoch):
        batches = epoch_of(small(augmentation=0, shuffle=shuffle), epoch)
        return torch.cat([batch.inputs for batch in batches]).sum(dim=1).tolist()

    in_file = mnist().train.inputs[:1000].sum(dim=1).tolist()
    assert ink(False, 1) == in_file
    assert sorted(ink(True, 0)) == sorted(ink(True, 1)) == sorted(in_file)
    assert in_file != ink(True, 0) != ink(True, 1)


def test_dropout_and_smoothing_reach_the_batch():
    batch = epoch_of(small(dropout=0.2, label_smoothing=0.1), 0)[0]
    assert batch.dropout.unique().tolist() == [0, 1.25]
    assert batch.dropout.mean() == pytest.approx(1, abs=0.05)
    assert batch.targets.unique().tolist() == pytest.approx([0.01, 0.91])


@pytest.mark.parametrize(("strength", "elastic"), [(1, 0), (0, 1)])
def test_distortion_moves_ink_without_losing_it(strength, elastic):
    pixels, distort = mnist().train.inputs[:200].float(), Distortion(strength, elastic, CPU)
    numbers = randomness.uniform(0, "a", range(200), distort.numbers_needed, CPU)
    moved = distort(pixels, numbers)
    assert (moved - pixels).abs().mean() > 5
    assert (moved.mean() / pixels.mean()).item() == pytest.approx(1, rel=0.05)
    unmoved = distort(pixels, torch.full_like(numbers, 0.5))
    torch.testing.assert_close(unmoved, pixels, atol=0.01, rtol=0)
