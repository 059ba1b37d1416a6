"""A linear SVM over embeddings, for what is shown to the search and not described."""

import numpy as np

from tapseek.models.encoder import Vectors, unit

# With a few examples, a wide margin that some of them fall inside generalises best.
COST = 0.3


def svm_direction(shown: Vectors, others: Vectors) -> Vectors:
    """The unit normal of the plane that parts the two sets."""
    from sklearn.svm import LinearSVC

    # Centred, since liblinear penalises the plane's distance from the origin.
    vectors = np.concatenate([shown, others]) - (shown.mean(axis=0) + others.mean(axis=0)) / 2
    svm = LinearSVC(C=COST, class_weight="balanced", dual=True, tol=0.01, random_state=0)
    return unit(svm.fit(vectors, np.arange(len(vectors)) < len(shown)).coef_[0])
