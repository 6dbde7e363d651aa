"""Blobs in an S3 bucket."""

from collections.abc import Mapping
from contextlib import AbstractContextManager

from botocore.exceptions import ClientError

from cubemark_runtime.aws import aws_client, reaching
from cubemark_runtime.storage.blobs import BlobStore, check_key


class S3Blobs(BlobStore):
    """`url` is s3://BUCKET or s3://BUCKET/PREFIX. Without s3:ListBucket, S3 calls a missing key forbidden."""

    def __init__(self, url: str, environ: Mapping[str, str]) -> None:
        self._bucket, _, prefix = url.removeprefix("s3://").strip("/").partition("/")
        self._prefix = f"{prefix}/" if prefix else ""
        self._client = aws_client("s3", environ, environ.get("AWS_ENDPOINT_URL_S3"))

    def put(self, key: str, data: bytes) -> None:
        with _reaching():
            self._client.put_object(**self._object(key), Body=data)

    def get(self, key: str) -> bytes | None:
        with _reaching():
            try:
                data: bytes = self._client.get_object(**self._object(key))["Body"].read()
            except self._client.exceptions.NoSuchKey:
                return None
        return data

    def exists(self, key: str) -> bool:
        with _reaching():
            try:
                self._client.head_object(**self._object(key))
            except ClientError as error:
                if error.response["Error"]["Code"] != "404":
                    raise
                return False
        return True

    def keys(self, prefix: str = "") -> list[str]:
        if prefix:
            check_key(prefix[:-1])
        pages = self._client.get_paginator("list_objects_v2").paginate(
            Bucket=self._bucket, Prefix=self._prefix + prefix
        )
        with _reaching():
            found = [item["Key"] for page in pages for item in page.get("Contents", ())]
        return sorted(key.removeprefix(self._prefix) for key in found if not key.endswith("/"))

    def delete(self, key: str) -> None:
        with _reaching():
            self._client.delete_object(**self._object(key))

    def _object(self, key: str) -> dict[str, str]:
        return {"Bucket": self._bucket, "Key": self._prefix + check_key(key)}


def _reaching() -> AbstractContextManager[None]:
    return reaching("the blob store", "CUBEMARK_BLOBS_URL")
