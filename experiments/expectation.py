"""Where pickles of the first release look for `Expected`. Import it from `verification`."""

from knightboard.verification.expectation import Expected as Expected
