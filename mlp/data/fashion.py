from mlp.data.dataset import Dataset


def fashion_mnist() -> Dataset:
    raise NotImplementedError
