"""Codes the patch tokens of DINOv2 with low-rank sparse coding: dinov2_tokens.py DATA

Needs `pip install torch transformers pillow`; patchlex itself never does.
"""

import sys
from pathlib import Path

import numpy as np
import patchlex
import torch
from numpy.typing import NDArray
from PIL import Image, ImageOps
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import train_test_split
from transformers import AutoModel

SIDE = 16  # Patches of 14 pixels on each side of a 224-pixel image.
CENTRES = (np.arange(SIDE) + 0.5) / SIDE
POSITIONS = np.stack(np.meshgrid(CENTRES, CENTRES), axis=-1).reshape(-1, 2)
network = AutoModel.from_pretrained("facebook/dinov2-small").eval()


def describe(path: Path) -> tuple[NDArray[np.float32], NDArray[np.float64]]:
    """An image's 256 tokens, of 384 values and unit length, and where each lies."""
    image = ImageOps.exif_transpose(Image.open(path)).convert("RGB").resize((14 * SIDE, 14 * SIDE))
    pixels = (np.asarray(image) / 255 - [0.485, 0.456, 0.406]) / [0.229, 0.224, 0.225]
    with torch.inference_mode():
        batch = torch.from_numpy(pixels).float().permute(2, 0, 1)[None]
        tokens = network(batch).last_hidden_state[0, 1:]  # The first token is the class token.
    return torch.nn.functional.normalize(tokens).numpy(), POSITIONS


paths, labels = patchlex.load_dataset(sys.argv[1])
train, test, train_labels, test_labels = train_test_split(
    [describe(path) for path in paths], labels, test_size=0.5, stratify=labels, random_state=0
)
classifier = patchlex.ImageClassifier(coder="lrsc", codebook_words=256, pooling_pyramid="1x1,2x2")
predicted = classifier.fit(train, train_labels).predict(test)
print(f"Balanced accuracy: {balanced_accuracy_score(test_labels, predicted):.1%}")
