/** What a status poll is compared with. It tells its parent its port. */
import express from 'express';

const server = express()
  .get('/v1/conversions/:id', (request, response) => response.json({ id: request.params.id, status: 'queued' }))
  .listen(0, '127.0.0.1', () => process.send(server.address().port));
process.on('disconnect', () => process.exit());
