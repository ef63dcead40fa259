"""The line-guided keyword Mask R-CNN."""
