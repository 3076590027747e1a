version: 1
suite: pyfai/distortion
description: Resampling a frame onto a regular grid.

cases:
  - name: resample
    description: >
      Each pixel moves by a barrel distortion and falls on four others. The gaps are left out of the matrix,
      so some of its rows are empty. Shares are in 256ths and counts below 100, so every sum is exact.
    matrix:
      size:
        - {name: small, frame: MINIATURE}
        - {name: large, frame: PILATUS_200K}
    mirrors: [test_distortion.py::TestOther.test_mask]
    include: [parts/detector.part]
    program: {file: kernels/distortion.cl}
    let:
      frame: $size.frame
      used: nonzero(not gap)
      shrink: 0.04 * (radius / outermost) ** 2
      to_y: clip(rint(16 * (y - shrink * dy)[used]) / 16, 0, rows - 1)[:, None]
      to_x: clip(rint(16 * (x - shrink * dx)[used]) / 16, 0, columns - 1)[:, None]
      corner_y: floor(to_y) + [0, 0, 1, 1]
      corner_x: floor(to_x) + [0, 1, 0, 1]
      every_share: ravel((1 - abs(corner_y - to_y)) * (1 - abs(corner_x - to_x)))
      target: int(ravel(corner_y * columns + corner_x))
      unordered: nonzero(every_share > 0)
      entries: unordered[argsort(target[unordered])]
      valid: image[indices] != -2
    buffers:
      image: {type: int, len: area, fill: "where(dead, -2, randint(1, 100))"}
      offsets: {type: uint, len: area + 1, fill: "concat(0, cumsum(bincount(target[entries], minlength=area)))"}
      indices: {type: uint, len: len(entries), fill: "used[entries // 4]"}
      shares: {type: float, len: len(entries), fill: "every_share[entries]"}
      result: {type: float, len: area}
    steps:
      - launch: resample
        args: [result, {type: uint, value: area}, image, {type: int, value: -2}, offsets, indices, shares, {type: float, value: -1}]
        global: (area + 63) // 64 * 64
      - check: result
        equals: where(any(valid, offsets=offsets), sum(shares * image[indices], offsets=offsets, where=valid), -1)
      - assert: min(got.result) < 0 and mean(got.result) < mean(image)
        message: the gaps come out empty
