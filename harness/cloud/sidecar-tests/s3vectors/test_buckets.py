import time

from support import Client, proves

vectors = Client("s3vectors")


@proves("s3vectors-index-settings", "s3vectors-creation-times")
def test_an_index_keeps_its_settings():
    vectors.CreateVectorBucket(vectorBucketName="bucket")
    names = {"vectorBucketName": "bucket", "indexName": "index"}
    metadata = {"nonFilterableMetadataKeys": ["text"]}
    vectors.CreateIndex(
        **names, dataType="float32", dimension=2, distanceMetric="cosine", metadataConfiguration=metadata
    )
    index = vectors.GetIndex(**names)["index"]
    assert (index["metadataConfiguration"], index["encryptionConfiguration"]) == (metadata, {"sseType": "AES256"})
    assert "creationTime" in index


@proves("s3vectors-deletion-by-arn", "s3vectors-created-arns")
def test_a_bucket_is_deleted_by_arn():
    vectors.DeleteVectorBucket(vectorBucketArn=vectors.CreateVectorBucket(vectorBucketName="bucket")["vectorBucketArn"])
    assert not vectors.ListVectorBuckets()["vectorBuckets"]


@proves("s3vectors-creation-times")
def test_a_bucket_that_is_made_again_has_a_new_time():
    def made():
        vectors.CreateVectorBucket(vectorBucketName="bucket")
        return vectors.GetVectorBucket(vectorBucketName="bucket")["vectorBucket"]["creationTime"]

    first = made()
    vectors.DeleteVectorBucket(vectorBucketName="bucket")
    # Replies give whole seconds.
    time.sleep(1.1)
    assert made() > first
