import pytest
import torch

import mlp
from mlp.data.points import SHAPES, point_dataset
from mlp.training.probing import disturb
from mlp.training.settings import Settings


@pytest.mark.parametrize("seed", range(3))
def test_the_defaults_solve_the_spiral_from_x_and_y(seed):
    model = mlp.train("playground", seed=seed)
    assert model.network.widths[0] == 2
    assert model.validation_accuracy > 0.97


@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_is_learnt_and_only_clusters_by_a_line(shape):
    assert mlp.train(data=shape).test_accuracy > 0.97
    assert (mlp.train(data=shape, hidden=()).test_accuracy > 0.97) == (shape == "clusters")


@pytest.mark.parametrize(("shape", "extras"), [("circle", "xx,yy"), ("xor", "xy")])
def test_the_right_extra_inputs_make_a_line_enough(shape, extras):
    assert mlp.train(data=shape, hidden=(), extra_inputs=extras).test_accuracy > 0.97


@pytest.mark.parametrize("share", [0.1, 0.5, 0.9])
def test_the_training_share_holds_in_each_class(share):
    data = point_dataset("spiral3", (), 0.1, share, ())
    assert data.train.labels.bincount().tolist() == [round(160 * share)] * 3
    assert len(data.train) + len(data.validation) == 480
    assert torch.cdist(data.train.inputs, data.validation.inputs, p=1).min() > 0


def test_own_points_train_save_and_say_when_they_are_too_few(tmp_path):
    points = [(x / 4, y, int(y > 0)) for x in range(-5, 5) for y in (-1, 1)]
    mlp.save(mlp.train(data="own", points=points), tmp_path / "model")
    model = mlp.load(tmp_path / "model")
    assert model.predict([[0, -2], [0, 2]]) == ["blue", "orange"]
    assert model.test_accuracy is None
    with pytest.raises(mlp.LabError, match="not on digits"):
        mlp.read([], model)
    for few, message in [([], "two colours"), (points[::2], "two colours"), (points[:2], "more")]:
        with pytest.raises(mlp.LabError, match=message):
            mlp.train(data="own", points=few)


def test_disturbances_go_the_way_that_they_say():
    picture = torch.zeros(28, 28)
    picture[13, 20] = 255

    def brightest(**how):
        moved = disturb(
            Settings(), picture.view(1, -1), **{"shift": 0, "turn": 0, "noise": 0} | how
        )
        return divmod(int(moved.argmax()), 28)

    assert brightest(shift=3) == (13, 23)
    assert brightest(turn=90) == (7, 13)
    turned = disturb(Settings(data="xor", extra_inputs="xy"), torch.tensor([[2.0, 1, 2]]), 5, 90, 0)
    assert turned[0].tolist() == pytest.approx([-0.5, 2, -1])
