"""The HTTP front. Its routes and request models are generated from the workflows' signatures."""
