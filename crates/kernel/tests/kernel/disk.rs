use std::fs;
use std::path::{Path, PathBuf};

use lanework_kernel::{KernelCache, wgpu};

use crate::device::gpu;
use crate::process::{Rerun, is_rerun};
use crate::{applied_to_one, on_one_word};

/// Opens the cache in `folder`, and checks that it gives a kernel that works.
fn used_cache(folder: &Path) -> KernelCache {
    let kernels = KernelCache::with_disk_cache(gpu(), folder);
    assert_eq!(applied_to_one(&kernels.kernel(on_one_word("x += 41u;"), "main").unwrap()), 42);
    kernels
}

/// Without this feature nothing is saved or loaded, and all else works the same.
fn is_kept() -> bool {
    gpu().features().contains(wgpu::Features::PIPELINE_CACHE)
}

fn files(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect()
}

#[test]
fn a_damaged_or_foreign_file_is_a_miss() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let cold = used_cache(folder);
    assert_eq!((cold.loaded_from_disk(), cold.save().unwrap()), (false, is_kept()));
    assert_eq!(files(folder).len(), usize::from(is_kept()));

    for file in files(folder) {
        let sound = fs::read(&file).unwrap();
        let loads = |bytes: &[u8]| {
            fs::write(&file, bytes).unwrap();
            KernelCache::with_disk_cache(gpu(), folder).loaded_from_disk()
        };
        let flipped = |at: usize| [&sound[..at], &[!sound[at]], &sound[at + 1..]].concat();
        assert!(loads(&sound));
        for at in (0..32).chain([sound.len() / 2, sound.len() - 1]) {
            assert!(!loads(&flipped(at)), "flipped at {at}");
            assert!(!loads(&sound[..at]), "cut at {at}");
        }

        // The payload begins with the driver's identity. Here it is another's, soundly summed.
        let mut foreign = flipped(16);
        let checksum = crc32fast::hash(&foreign[16..]);
        foreign[12..16].copy_from_slice(&checksum.to_le_bytes());
        assert!(!loads(&foreign));
    }
    assert!(!used_cache(folder).loaded_from_disk());
}

#[test]
fn a_folder_that_cannot_be_made_is_no_failure() {
    let obstacle = tempfile::NamedTempFile::new().unwrap();
    assert_eq!(
        used_cache(&obstacle.path().join("cache")).save().ok(),
        (!is_kept()).then_some(false)
    );
}

#[test]
fn two_processes_mend_and_share_a_damaged_file() {
    const FOLDER: &str = "LANEWORK_TEST_FOLDER";
    if is_rerun() {
        let folder = PathBuf::from(std::env::var_os(FOLDER).unwrap());
        let kernels = used_cache(&folder);
        for _ in 0..100 {
            assert_eq!(kernels.save().unwrap(), is_kept());
            assert_eq!(KernelCache::with_disk_cache(gpu(), &folder).loaded_from_disk(), is_kept());
        }
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    KernelCache::with_disk_cache(gpu(), folder).save().unwrap();
    files(folder).iter().for_each(|file| fs::write(file, "lanework, cut short").unwrap());

    let processes = [(); 2].map(|()| Rerun::start(&[(FOLDER, folder.as_os_str())]));
    processes.into_iter().for_each(Rerun::assert_passes);
    assert_eq!(used_cache(folder).loaded_from_disk(), is_kept());
    assert_eq!(files(folder).len(), usize::from(is_kept()));
}
