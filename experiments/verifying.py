"""Where pickles of the first release look for `Check`. Import it from `verification`."""

from knightboard.verification.verifying import Check as Check
