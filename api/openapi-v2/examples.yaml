# The bodies that /docs offers to send. Without one it fills in every field, and the request is refused.
components:
  schemas:
    ImportRequest:
      example: { url: 'https://example.com/photo.png' }
    WebhookRequest:
      example: { url: 'https://example.com/events', events: [conversion.completed, conversion.failed] }
    WebhookChange:
      example: { enabled: false }
