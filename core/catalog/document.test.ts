import t from 'tap';
import { planConversion } from './plan.ts';

const zipOfPages = (options) => planConversion({ sourceMime: 'application/pdf', target: 'zip', options }).params;

t.test('a zip of pages takes the format, quality and colour of its images', async (t) => {
  const options = { image_format: 'jpeg', jpeg_quality: 40, grayscale: true };
  t.same(zipOfPages(options), options);
  t.same(zipOfPages({ jpeg_quality: 40 }), { jpeg_quality: 40 });
  t.throws(() => zipOfPages({ image_format: 'png', jpeg_quality: 40 }), /leave out jpeg_quality/);
});
