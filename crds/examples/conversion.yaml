# Put the id of a finalized image in inputFileId, then: kubectl apply -f conversion.yaml
apiVersion: remold.dev/v1alpha1
kind: Conversion
metadata:
  name: thumbnail
spec:
  inputFileId: FILE_ID
  targetFormat: webp
  preset: web
  options:
    width: 320
