"""What stands in the world, as plain boxes that cameras avoid and drawing shows."""
