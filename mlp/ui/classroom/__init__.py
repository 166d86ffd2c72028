"""The pages, views and routes that only a class has."""
