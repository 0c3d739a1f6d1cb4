"""What a run stores about its images."""

from pydantic import BaseModel


class DataRecord(BaseModel):
    title: str  # as the report names it, such as "CIFAR-10"
    source: str  # the `source` of its settings
    stand_in: bool  # not a dataset that either paper used
    complete: bool  # every image of the published dataset, and no subset
    classes: list[str]
    shape: tuple[int, int, int]  # channels, height, width
    train_images: int
    test_images: int
    checksums: dict[str, str]  # what was read -> "algorithm:digest"

    def class_name(self, number: int) -> str:
        """A user's model may have classes that the data lack, which are numbered after theirs."""
        return self.classes[number] if number < len(self.classes) else "another class"
