"""From the video chip's pins, through a frame buffer, to VGA and DVI."""
