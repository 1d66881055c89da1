import numpy as np
import pytest

from guandan_engine.computer.strong import encoding, network


def stored(tmp_path, **changes):
    path = tmp_path / "weights.npz"
    np.savez(path, **network.labelled(network.shipped()) | changes)
    return path


def test_the_shipped_weights_name_their_encoding_and_inputs():
    with np.load(network.SHIPPED) as file:
        assert file["encoding"] == encoding.ENCODING
        assert {layer: file[f"{layer}_inputs"].tolist() for layer in encoding.INPUTS} == encoding.INPUTS
    assert all(len(set(names)) == len(names) for names in encoding.INPUTS.values())


def test_weights_of_another_encoding_are_matched_by_name_and_ignore_newer_features(tmp_path):
    trunk, names = network.shipped()["trunk"], encoding.INPUTS["trunk"]
    older = stored(tmp_path, trunk=np.vstack([trunk[-2:0:-1], trunk[-1]]), trunk_inputs=names[:0:-1])
    loaded = network.load(older)["trunk"]
    assert np.array_equal(loaded[1:], trunk[1:])
    assert not loaded[0].any()


def test_weights_that_need_an_unknown_feature_or_encoding_are_refused(tmp_path):
    with pytest.raises(ValueError, match="the feature luck"):
        network.load(stored(tmp_path, move_inputs=["luck", *encoding.INPUTS["move"][1:]]))
    with pytest.raises(ValueError, match=f"has encoding {encoding.ENCODING + 1}"):
        network.load(stored(tmp_path, encoding=encoding.ENCODING + 1))
