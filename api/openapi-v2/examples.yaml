# The bodies that /docs offers to send. Without one it fills in every field, and the request is refused.
components:
  schemas:
    ImportRequest:
      example: { url: 'https://example.com/photo.png' }
    PipelineRequest:
      example:
        steps:
          - { name: document, inputs: [{ file: FILE_ID }], target_format: pdf }
          - { name: preview, inputs: [{ step: document }], target_format: png }
    WebhookRequest:
      example: { url: 'https://example.com/events', events: [conversion.completed, conversion.failed] }
    WebhookChange:
      example: { enabled: false }
