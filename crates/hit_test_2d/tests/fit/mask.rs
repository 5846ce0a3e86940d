use hit_test_2d::fit::{AlphaMask, MaskError};

use crate::test_seeds::seeded;

#[test]
fn bytes_are_read_at_any_stride() {
    let mut rng = seeded(1);
    for _ in 0..300 {
        let (width, height) = (rng.usize(1..300), rng.usize(1..5));
        let pixel = [1, 2, 4, 4, 8][rng.usize(..5)];
        let (row, min_alpha) = (width * pixel + rng.usize(..9), rng.u8(..));
        let needed = (height - 1) * row + (width - 1) * pixel + 1;
        let bytes: Vec<u8> = (0..needed).map(|_| rng.u8(..)).collect();
        let (width, height) = (width as u32, height as u32);
        let read = |bytes| AlphaMask::from_alpha_bytes(width, height, bytes, pixel, row, min_alpha);

        let mask = read(&bytes).unwrap();
        let mut count = 0;
        for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
            let opaque = bytes[x as usize * pixel + y as usize * row] >= min_alpha;
            assert_eq!(mask.is_opaque(x, y), opaque);
            count += u32::from(opaque);
        }
        assert_eq!(mask.opaque_count(), count);
        assert_eq!(read(&bytes[1..]), Err(MaskError::TooFewBytes));
    }
}

#[test]
fn nothing_outside_the_picture_is_opaque() {
    let mask = AlphaMask::from_fn(64, 2, |_, _| true).unwrap();
    assert!(mask.is_opaque(63, 1));
    assert!(!mask.is_opaque(64, 0) && !mask.is_opaque(0, 2) && !mask.is_opaque(u32::MAX, u32::MAX));
}

#[test]
fn absurd_sizes_and_strides_are_refused() {
    let huge = AlphaMask::from_fn(u32::MAX, u32::MAX, |_, _| true);
    assert_eq!(huge, Err(MaskError::TooLarge));
    let read = |width, stride| AlphaMask::from_alpha_bytes(width, 3, &[255; 9], stride, stride, 1);
    assert_eq!(read(AlphaMask::MAX_SIDE + 1, 0), Err(MaskError::TooLarge));
    assert_eq!(read(3, usize::MAX), Err(MaskError::TooFewBytes));
    assert_eq!(read(0, usize::MAX).unwrap().opaque_count(), 0);
    assert_eq!(read(100, 0).unwrap().opaque_count(), 300);
}
