# What /v2 adds to the parts that it shares with /v1. api/contract.ts says how these files are merged.
info:
  version: 2.0.0-beta
  description: |
    Converts images, audio, video, documents and archives. `POST /convert` takes a file and answers with the result.
    The five steps of `/v1` are all here too, with the same keys, ids and rates: what is made through one version is
    seen through the other.

    Every response carries `X-Request-Id`. `/v2` only ever gains fields, routes and formats.
servers!:
  - url: /v2

components:
  parameters:
    Wait:
      name: wait
      in: query
      description: Answers when all has finished, or after this many seconds.
      schema: { type: number, minimum: 0, maximum: 60 }
    Limit:
      name: limit
      in: query
      schema: { type: integer, minimum: 1, maximum: 100, default: 20 }
    Cursor:
      name: cursor
      in: query
      description: The `next_cursor` of the page before.
      schema: { type: string, maxLength: 200 }

  schemas:
    ErrorCode:
      enum: [address_refused]
    NextCursor: { type: string, nullable: true, description: Null on the last page. It is safe in an address as it is. }
    Reference:
      type: string
      maxLength: 255
      description: Your own text. It comes back in snapshots and events, and can be searched for.

    Snapshot:
      required: [reference, bulk_id, export]
      properties:
        reference: { type: string, nullable: true }
        bulk_id: { type: string, nullable: true }
        export:
          type: object
          nullable: true
          description: Null unless the conversion was created with `export`.
          required: [status, error]
          properties:
            status: { type: string, enum: [pending, done, failed] }
            error: { type: string, nullable: true, description: Why the last try failed. }
    BulkSnapshot:
      type: object
      required: [id, total, finished, counts, items]
      properties:
        id: { type: string }
        total: { type: integer }
        finished: { type: boolean, description: Whether every item has a terminal status. }
        counts:
          type: object
          description: How many items have each status. A status that none has is left out.
          additionalProperties: { type: integer }
        items:
          type: array
          description: In the order of the request.
          items: { $ref: '#/components/schemas/Snapshot' }
