tags:
  - name: Webhooks
    description: Events are posted as the Standard Webhooks specification says, so its libraries verify them.

paths:
  /webhooks:
    post:
      operationId: createWebhook
      x-scope: webhooks:write
      tags: [Webhooks]
      summary: Add a webhook
      description: Needs `webhooks:write`. An account has at most 10.
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: '#/components/schemas/WebhookRequest' } } }
      responses:
        '201':
          description: The webhook, with its secret.
          content: { application/json: { schema: { $ref: '#/components/schemas/WebhookWithSecret' } } }
        '400': { $ref: '#/components/responses/BadRequest' }
        '401': { $ref: '#/components/responses/Unauthorized' }
        '403': { $ref: '#/components/responses/Forbidden' }
        '413': { $ref: '#/components/responses/TooLarge' }
        '429': { $ref: '#/components/responses/RateLimited' }
        '503': { $ref: '#/components/responses/Unavailable' }
    get:
      operationId: listWebhooks
      x-scope: webhooks:write
      tags: [Webhooks]
      summary: List the webhooks
      description: Needs `webhooks:write`.
      parameters:
        - { $ref: '#/components/parameters/Limit' }
        - { $ref: '#/components/parameters/Cursor' }
      responses:
        '200':
          description: Newest first.
          content: { application/json: { schema: { $ref: '#/components/schemas/WebhookList' } } }
        '400': { $ref: '#/components/responses/BadRequest' }
        '401': { $ref: '#/components/responses/Unauthorized' }
        '403': { $ref: '#/components/responses/Forbidden' }
        '429': { $ref: '#/components/responses/RateLimited' }
        '503': { $ref: '#/components/responses/Unavailable' }

  /webhooks/{id}:
    patch:
      operationId: updateWebhook
      x-scope: webhooks:write
      tags: [Webhooks]
      summary: Change a webhook
      description: Needs `webhooks:write`. What is left out stays as it is.
      parameters:
        - { $ref: '#/components/parameters/Id' }
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: '#/components/schemas/WebhookChange' } } }
      responses:
        '200':
          description: The webhook.
          content: { application/json: { schema: { $ref: '#/components/schemas/Webhook' } } }
        '400': { $ref: '#/components/responses/BadRequest' }
        '401': { $ref: '#/components/responses/Unauthorized' }
        '403': { $ref: '#/components/responses/Forbidden' }
        '404': { $ref: '#/components/responses/NotFound' }
        '413': { $ref: '#/components/responses/TooLarge' }
        '429': { $ref: '#/components/responses/RateLimited' }
        '503': { $ref: '#/components/responses/Unavailable' }
    delete:
      operationId: deleteWebhook
      x-scope: webhooks:write
      tags: [Webhooks]
      summary: Remove a webhook and its deliveries
      description: Needs `webhooks:write`.
      parameters:
        - { $ref: '#/components/parameters/Id' }
      responses:
        '204':
          description: It is gone.
        '400': { $ref: '#/components/responses/BadRequest' }
        '401': { $ref: '#/components/responses/Unauthorized' }
        '403': { $ref: '#/components/responses/Forbidden' }
        '404': { $ref: '#/components/responses/NotFound' }
        '429': { $ref: '#/components/responses/RateLimited' }
        '503': { $ref: '#/components/responses/Unavailable' }

  /webhooks/{id}/test:
    post:
      operationId: testWebhook
      x-scope: webhooks:write
      tags: [Webhooks]
      summary: Send a `webhook.test` event now
      description: Needs `webhooks:write`. It is sent even if the webhook is turned off.
      parameters:
        - { $ref: '#/components/parameters/Id' }
      responses:
        '202':
          description: The delivery.
          content: { application/json: { schema: { $ref: '#/components/schemas/Delivery' } } }
        '400': { $ref: '#/components/responses/BadRequest' }
        '401': { $ref: '#/components/responses/Unauthorized' }
        '403': { $ref: '#/components/responses/Forbidden' }
        '404': { $ref: '#/components/responses/NotFound' }
        '413': { $ref: '#/components/responses/TooLarge' }
        '429': { $ref: '#/components/responses/RateLimited' }
        '503': { $ref: '#/components/responses/Unavailable' }

  /webhooks/{id}/rotate-secret:
    post:
      operationId: rotateWebhookSecret
      x-scope: webhooks:write
      tags: [Webhooks]
      summary: Make a new secret
      description: Needs `webhooks:write`. The one before it signs too, for 24 hours.
      parameters:
        - { $ref: '#/components/parameters/Id' }
      responses:
        '200':
          description: The webhook, with its new secret.
          content: { application/json: { schema: { $ref: '#/components/schemas/WebhookWithSecret' } } }
        '400': { $ref: '#/components/responses/BadRequest' }
        '401': { $ref: '#/components/responses/Unauthorized' }
        '403': { $ref: '#/components/responses/Forbidden' }
        '404': { $ref: '#/components/responses/NotFound' }
        '413': { $ref: '#/components/responses/TooLarge' }
        '429': { $ref: '#/components/responses/RateLimited' }
        '503': { $ref: '#/components/responses/Unavailable' }

  /webhooks/{id}/deliveries:
    get:
      operationId: listDeliveries
      x-scope: webhooks:write
      tags: [Webhooks]
      summary: List a webhook's deliveries
      description: Needs `webhooks:write`.
      parameters:
        - { $ref: '#/components/parameters/Id' }
        - { $ref: '#/components/parameters/Limit' }
        - { $ref: '#/components/parameters/Cursor' }
      responses:
        '200':
          description: Newest first.
          content: { application/json: { schema: { $ref: '#/components/schemas/DeliveryList' } } }
        '400': { $ref: '#/components/responses/BadRequest' }
        '401': { $ref: '#/components/responses/Unauthorized' }
        '403': { $ref: '#/components/responses/Forbidden' }
        '404': { $ref: '#/components/responses/NotFound' }
        '429': { $ref: '#/components/responses/RateLimited' }
        '503': { $ref: '#/components/responses/Unavailable' }

  /webhooks/{id}/deliveries/{delivery}/retry:
    post:
      operationId: retryDelivery
      x-scope: webhooks:write
      tags: [Webhooks]
      summary: Send an event again now
      description: Needs `webhooks:write`. It is sent even if the webhook is turned off.
      parameters:
        - { $ref: '#/components/parameters/Id' }
        - { name: delivery, in: path, required: true, schema: { type: string } }
      responses:
        '202':
          description: The delivery.
          content: { application/json: { schema: { $ref: '#/components/schemas/Delivery' } } }
        '400': { $ref: '#/components/responses/BadRequest' }
        '401': { $ref: '#/components/responses/Unauthorized' }
        '403': { $ref: '#/components/responses/Forbidden' }
        '404': { $ref: '#/components/responses/NotFound' }
        '413': { $ref: '#/components/responses/TooLarge' }
        '429': { $ref: '#/components/responses/RateLimited' }
        '503': { $ref: '#/components/responses/Unavailable' }

components:
  schemas:
    WebhookUrl: { type: string, maxLength: 2000, description: An http or https address. }
    WebhookEvents:
      type: array
      minItems: 1
      uniqueItems: true
      description: The events that it gets. A new webhook without any gets all.
      items:
        type: string
        enum: [conversion.completed, conversion.failed, conversion.cancelled, bulk.finished, pipeline.finished]
    WebhookRequest:
      type: object
      additionalProperties: false
      required: [url]
      properties:
        url: { $ref: '#/components/schemas/WebhookUrl' }
        events: { $ref: '#/components/schemas/WebhookEvents' }
    WebhookChange:
      type: object
      additionalProperties: false
      properties:
        url: { $ref: '#/components/schemas/WebhookUrl' }
        events: { $ref: '#/components/schemas/WebhookEvents' }
        enabled: { type: boolean }
    Webhook:
      type: object
      required: [id, url, events, enabled, created_at]
      properties:
        id: { type: string }
        url: { $ref: '#/components/schemas/WebhookUrl' }
        events: { $ref: '#/components/schemas/WebhookEvents' }
        enabled: { type: boolean, description: An answer of 410 turns it off. }
        created_at: { type: string, format: date-time }
    WebhookWithSecret:
      allOf:
        - { $ref: '#/components/schemas/Webhook' }
        - type: object
          required: [secret]
          properties:
            secret: { type: string, description: It starts with `whsec_` and is shown this once. }
    WebhookList:
      type: object
      required: [data, next_cursor]
      properties:
        data: { type: array, items: { $ref: '#/components/schemas/Webhook' } }
        next_cursor: { $ref: '#/components/schemas/NextCursor' }
    Delivery:
      type: object
      required: [id, event, subject_id, status, tries, last_status, last_error, last_tried_at, next_try_at, created_at]
      properties:
        id: { type: string, description: The `webhook-id` header of every try. }
        event: { type: string, description: The type of the event. }
        subject_id: { type: string, description: The id of what the event tells of. A test names itself. }
        status: { type: string, enum: [pending, done, failed] }
        tries: { type: integer }
        last_status: { type: integer, nullable: true, description: The HTTP status of the last try. Null if none came. }
        last_error: { type: string, nullable: true }
        last_tried_at: { type: string, format: date-time, nullable: true }
        next_try_at: { type: string, format: date-time, nullable: true }
        created_at: { type: string, format: date-time }
    DeliveryList:
      type: object
      required: [data, next_cursor]
      properties:
        data: { type: array, items: { $ref: '#/components/schemas/Delivery' } }
        next_cursor: { $ref: '#/components/schemas/NextCursor' }
