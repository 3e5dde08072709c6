use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use lanework_core::{Error, Gpu, wgpu};

use crate::device::{gpu, open, plainest, private_gpu};
use crate::process::{Rerun, is_rerun};
use crate::{adopt, raw_buffer};

#[test]
fn a_listed_adapter_can_be_chosen() {
    // Listing makes an instance, and dropping an OpenGL one would disturb the other tests.
    if !is_rerun() {
        return Rerun::start(&[]).assert_passes();
    }
    let adapter = pollster::block_on(Gpu::adapters()).swap_remove(0);
    let gpu = pollster::block_on(Gpu::builder().adapter(adapter.clone()).open()).unwrap();
    assert!(gpu.to_string().starts_with(&adapter.get_info().name));
    assert!(gpu.features().contains(Gpu::wanted_features(&adapter)));
    assert_eq!(gpu.limits().max_buffer_size, adapter.limits().max_buffer_size);
}

#[test]
fn with_no_adapter_the_error_says_what_to_install() {
    if !is_rerun() {
        return Rerun::start(&[("WGPU_BACKEND", "noop".as_ref())]).assert_passes();
    }
    assert!(pollster::block_on(Gpu::adapters()).is_empty());
    assert_refused!(
        Gpu::new_blocking(),
        error @ Error::NoAdapter { .. } if error.to_string().contains("Install your GPU's")
    );
}

#[test]
fn an_adapter_name_that_matches_nothing_is_an_error() {
    if !is_rerun() {
        return Rerun::start(&[("WGPU_ADAPTER_NAME", "abacus".as_ref())]).assert_passes();
    }
    assert_refused!(Gpu::new_blocking(), Error::NoAdapter { reason } if reason.contains("abacus"));
}

#[test]
fn a_missing_feature_is_named() {
    let error = open(plainest()).require(wgpu::Features::SUBGROUP, "shuffling").unwrap_err();
    assert_eq!(
        error.to_string(),
        "shuffling needs the device feature SUBGROUP; `Gpu::wanted_features` asks for it if the adapter has it"
    );
}

#[test]
fn clones_are_equal_and_adoptions_are_not() {
    assert_eq!(*gpu(), gpu().clone());
    assert_ne!(*gpu(), adopt(gpu()));
}

#[test]
fn an_adopted_device_keeps_its_callbacks() {
    let host = private_gpu();
    let (errors, losses) = (Arc::new(AtomicUsize::new(0)), Arc::new(AtomicUsize::new(0)));
    let (on_error, on_loss) = (errors.clone(), losses.clone());
    host.device().on_uncaptured_error(Arc::new(move |_| _ = on_error.fetch_add(1, Relaxed)));
    host.device().set_device_lost_callback(move |_, _| _ = on_loss.fetch_add(1, Relaxed));

    let guest = adopt(&host);
    let buffer = guest.upload(&[7u32]).unwrap();
    assert_eq!(guest.read(&buffer).unwrap().wait().unwrap(), [7]);
    assert!(guest.zeroed::<u32>(usize::MAX).is_err());
    assert_eq!(errors.load(Relaxed), 0);

    raw_buffer(&host, 4, wgpu::BufferUsages::empty());
    host.device().destroy();
    _ = host.device().poll(wgpu::PollType::wait_indefinitely());
    assert_eq!((errors.load(Relaxed), losses.load(Relaxed)), (1, 1));
}
