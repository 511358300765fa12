# Files, bulks, lists and usage.
tags:
  - name: Account

paths:
  /files:
    get:
      operationId: listFiles
      x-scope: history:read
      tags: [Files]
      summary: List the inputs and outputs that can be used, newest first
      description: Needs `history:read`.
      parameters: [{ $ref: '#/components/parameters/Limit' }, { $ref: '#/components/parameters/Cursor' }]
      responses:
        '200':
          description: A page.
          content: { application/json: { schema: { $ref: '#/components/schemas/FilePage' } } }
        '400': { $ref: '#/components/responses/BadRequest' }
        '401': { $ref: '#/components/responses/Unauthorized' }
        '403': { $ref: '#/components/responses/Forbidden' }
        '429': { $ref: '#/components/responses/RateLimited' }
        '503': { $ref: '#/components/responses/Unavailable' }

  /files/{id}:
    get:
      operationId: getFile
      tags: [Files]
      summary: Read the record of an input or an output
      parameters: [{ $ref: '#/components/parameters/Id' }]
      responses:
        '200':
          description: The file.
          content: { application/json: { schema: { $ref: '#/components/schemas/File' } } }
        '400': { $ref: '#/components/responses/BadRequest' }
        '401': { $ref: '#/components/responses/Unauthorized' }
        '403': { $ref: '#/components/responses/Forbidden' }
        '404': { $ref: '#/components/responses/NotFound' }
        '429': { $ref: '#/components/responses/RateLimited' }
        '503': { $ref: '#/components/responses/Unavailable' }

  /conversions:
    get:
      operationId: listConversions
      x-scope: history:read
      tags: [Conversions]
      summary: List conversions, newest first
      description: Needs `history:read`. A time is like `2027-01-31T12:00:00Z`, and a date means its start in UTC.
      parameters:
        - {
            name: status,
            in: query,
            schema: { type: string, enum: [queued, scanning, processing, completed, failed, cancelled] },
          }
        - { name: reference, in: query, description: 'The whole text.', schema: { type: string } }
        - { name: bulk_id, in: query, schema: { type: string } }
        - { name: created_after, in: query, description: 'At this time or later.', schema: { type: string } }
        - { name: created_before, in: query, description: 'Before this time.', schema: { type: string } }
        - { $ref: '#/components/parameters/Limit' }
        - { $ref: '#/components/parameters/Cursor' }
      responses:
        '200':
          description: A page.
          content: { application/json: { schema: { $ref: '#/components/schemas/SnapshotPage' } } }
        '400': { $ref: '#/components/responses/BadRequest' }
        '401': { $ref: '#/components/responses/Unauthorized' }
        '403': { $ref: '#/components/responses/Forbidden' }
        '429': { $ref: '#/components/responses/RateLimited' }
        '503': { $ref: '#/components/responses/Unavailable' }

  /bulks/{id}:
    get:
      operationId: getBulk
      tags: [Conversions]
      summary: Read the status of a bulk
      parameters: [{ $ref: '#/components/parameters/Id' }, { $ref: '#/components/parameters/Wait' }]
      responses:
        '200':
          description: The bulk.
          content: { application/json: { schema: { $ref: '#/components/schemas/BulkSnapshot' } } }
        '400': { $ref: '#/components/responses/BadRequest' }
        '401': { $ref: '#/components/responses/Unauthorized' }
        '403': { $ref: '#/components/responses/Forbidden' }
        '404': { $ref: '#/components/responses/NotFound' }
        '429': { $ref: '#/components/responses/RateLimited' }
        '503': { $ref: '#/components/responses/Unavailable' }

  /bulks/{id}/cancel:
    post:
      operationId: cancelBulk
      x-scope: convert:write
      tags: [Conversions]
      summary: Cancel what is unfinished of a bulk
      description: Needs `convert:write`. It may be repeated.
      parameters: [{ $ref: '#/components/parameters/Id' }]
      responses:
        '200':
          description: The bulk, finished.
          content: { application/json: { schema: { $ref: '#/components/schemas/BulkSnapshot' } } }
        '400': { $ref: '#/components/responses/BadRequest' }
        '401': { $ref: '#/components/responses/Unauthorized' }
        '403': { $ref: '#/components/responses/Forbidden' }
        '404': { $ref: '#/components/responses/NotFound' }
        '429': { $ref: '#/components/responses/RateLimited' }
        '503': { $ref: '#/components/responses/Unavailable' }

  /usage:
    get:
      operationId: getUsage
      x-scope: history:read
      tags: [Account]
      summary: Read the account's limits, and what it converted each day
      description: >-
        Needs `history:read`. It covers 30 days by default and 366 at most. It counts conversions while their records
        are kept, which is 30 days by default.
      parameters:
        - { name: from, in: query, description: 'The first UTC day, such as 2027-01-01.', schema: { type: string } }
        - { name: to, in: query, description: 'The last UTC day. Today by default.', schema: { type: string } }
      responses:
        '200':
          description: The usage.
          content: { application/json: { schema: { $ref: '#/components/schemas/Usage' } } }
        '400': { $ref: '#/components/responses/BadRequest' }
        '401': { $ref: '#/components/responses/Unauthorized' }
        '403': { $ref: '#/components/responses/Forbidden' }
        '429': { $ref: '#/components/responses/RateLimited' }
        '503': { $ref: '#/components/responses/Unavailable' }

components:
  schemas:
    File:
      required: [sha256, conversion_id]
      properties:
        sha256: { type: string, description: In hexadecimal. }
        conversion_id: { type: string, nullable: true, description: The conversion that it is the output of. }
    FilePage:
      type: object
      required: [data, next_cursor]
      properties:
        data: { type: array, items: { $ref: '#/components/schemas/File' } }
        next_cursor: { $ref: '#/components/schemas/NextCursor' }
    SnapshotPage:
      type: object
      required: [data, next_cursor]
      properties:
        data: { type: array, items: { $ref: '#/components/schemas/Snapshot' } }
        next_cursor: { $ref: '#/components/schemas/NextCursor' }
    Usage:
      type: object
      required: [limits, days]
      properties:
        limits:
          type: object
          required:
            [
              tier,
              max_file_bytes,
              bulk_max,
              max_unfinished,
              conversions_per_day,
              conversions_per_minute,
              requests_per_minute,
            ]
          properties:
            tier: { type: string, enum: [free, pro, max] }
            max_file_bytes: { type: integer }
            bulk_max: { type: integer }
            max_unfinished: { type: integer }
            conversions_per_day: { type: integer, nullable: true, description: Null if there is no limit. }
            conversions_per_minute: { type: integer, description: Of the key that asks. }
            requests_per_minute: { type: integer, description: Of the key that asks. }
        days:
          type: array
          description: Every day, oldest first. The sums are over the conversions that completed or failed on it.
          items:
            type: object
            required: [date, completed, failed, input_bytes, output_bytes, duration_ms]
            properties:
              date: { type: string, format: date }
              completed: { type: integer }
              failed: { type: integer }
              input_bytes: { type: integer }
              output_bytes: { type: integer }
              duration_ms: { type: integer }
