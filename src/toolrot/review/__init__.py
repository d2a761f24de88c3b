"""The discriminator line of a reviewer's RESULT block, and the evidence for it."""
