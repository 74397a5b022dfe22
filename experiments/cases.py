"""Where pickles of the first release look for `Case`. Import it from `verification`."""

from knightboard.verification.cases import Case as Case
