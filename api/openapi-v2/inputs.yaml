# Several inputs to one output, and the assets of a page.
components:
  schemas:
    InputFileIds:
      type: array
      description: >-
        In the place of `input_file_id`: from 2 to the tier's `bulk_max` files, in order. PDFs or images become one
        pdf, and any files one archive. Together they may be as large as the tier allows one file to be.
      minItems: 2
      items: { type: string }
    Assets:
      type: object
      description: >-
        For an HTML or Markdown input: the ids of up to 200 finalized files that it links to, by their paths from its
        folder, such as `css/site.css`.
      additionalProperties: { type: string }
    ConversionRequest:
      description: Send either `input_file_id` or `input_file_ids`.
      required!: [target_format]
      properties:
        input_file_ids: { $ref: '#/components/schemas/InputFileIds' }
        assets: { $ref: '#/components/schemas/Assets' }
    Bulk:
      properties:
        items:
          items:
            properties:
              input_file_id: { description: 'The input, or the first of several.' }
              input_file_ids: { $ref: '#/components/schemas/InputFileIds' }
