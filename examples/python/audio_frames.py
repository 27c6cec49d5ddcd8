"""Classifies sounds by coding the frames of their spectrograms: patchlex without any image."""

import numpy as np
import patchlex
from numpy.typing import NDArray
from scipy.signal import ShortTimeFFT, sawtooth, square
from sklearn.model_selection import cross_val_score

RATE = 8000
WAVES = {"sine": np.sin, "square": square, "sawtooth": sawtooth}
rng = np.random.default_rng(0)


def make_sound(wave: str) -> NDArray[np.float64]:
    """A noisy, wavering note of any pitch and length."""
    time = np.arange(rng.integers(RATE, 2 * RATE)) / RATE
    pitch = rng.uniform(200, 400) * (1 + 0.2 * np.sin(rng.uniform(3, 9) * time))
    return np.add(WAVES[wave](2 * np.pi * np.cumsum(pitch) / RATE), rng.normal(0, 0.7, len(time)))


def describe(sound: NDArray[np.float64]) -> tuple[NDArray[np.float64], None]:
    """One descriptor per frame. Without positions, the frames count as a sequence."""
    spectra = abs(ShortTimeFFT(np.hanning(256), hop=128, fs=RATE).stft(sound)).T
    return spectra / np.linalg.norm(spectra, axis=1, keepdims=True), None


labels = list(WAVES) * 20
items = [describe(make_sound(wave)) for wave in labels]
classifier = patchlex.ImageClassifier(coder="lrsc", codebook_words=128, pooling_pyramid="1x1")
print(f"Accuracy: {cross_val_score(classifier, items, labels, cv=3).mean():.0%}")
