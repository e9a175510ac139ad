//! Tests of damage, of the limit, and of included files.

use super::*;
use std::{
    cell::Cell,
    time::{Duration, SystemTime},
};

const SIZE: usize = 1_000_000;

fn key(number: u8) -> Key {
    Key::new("kernel").with([number])
}

/// Adds an entry of [`SIZE`] bytes that was last used `number` seconds after a fixed time.
fn add(cache: &Cache, number: u8) -> Entry {
    let entry = cache.entry(&key(number), |folder| Ok(fs::write(folder.join("file"), vec![number; SIZE])?)).unwrap();
    File::open(&*entry).unwrap().set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(number.into())).unwrap();
    entry
}

fn present(cache: &Cache) -> Vec<u8> {
    (0..20).filter(|&number| cache.root.join(key(number).name()).exists()).collect()
}

/// A cache with room for five entries.
fn small_cache() -> (Cache, Scratch) {
    let folder = Scratch::new().unwrap();
    (Cache::at(&folder, 5_900_000).unwrap(), folder)
}

#[test]
fn every_sort_of_damage_is_noticed_and_mended() {
    let overwrite = |file: &Path| {
        let time = file.metadata().unwrap().modified().unwrap();
        fs::write(file, vec![0; SIZE]).unwrap();
        File::open(file).unwrap().set_modified(time).unwrap();
    };
    let damages: [fn(&Path); 4] = [
        |file| fs::write(file, [1]).unwrap(),
        |file| fs::remove_file(file).unwrap(),
        |file| fs::write(file.with_file_name(".digest"), "").unwrap(),
        overwrite,
    ];
    for damage in damages {
        let (cache, _folder) = small_cache();
        damage(&add(&cache, 1).join("file"));
        assert!(cache.find(&key(1)).is_none());
        assert!(fs::read(add(&cache, 1).join("file")).unwrap() == vec![1; SIZE]);
        assert!(cache.examine().damaged.is_empty());

        damage(&add(&cache, 1).join("file"));
        assert_eq!((cache.examine().damaged, present(&cache)), (vec![key(1).name()], vec![]));
    }
}

#[test]
fn work_with_a_damaged_fixture_is_done_again() {
    let (cache, _folder) = small_cache();
    let make = |folder: &Path| Ok(fs::write(folder.join("file"), "whole")?);
    let attempts = Cell::new(0);
    let read = |folder: &Path| {
        attempts.set(attempts.get() + 1);
        files::read_text(&folder.join("file"))
    };
    fs::write(cache.fixture(&key(1), make).unwrap().join("file"), "whale").unwrap();
    for so_far in [2, 3] {
        assert_eq!((cache.with_fixture(&key(1), make, read).unwrap().as_str(), attempts.get()), ("whole", so_far));
    }
}

#[test]
fn the_least_recently_used_entries_are_evicted() {
    let (cache, _folder) = small_cache();
    (0..5).for_each(|number| drop(add(&cache, number)));
    assert!(cache.find(&key(0)).is_some());
    (5..7).for_each(|number| drop(add(&cache, number)));
    assert_eq!(present(&cache), [0, 3, 4, 5, 6]);
}

#[test]
fn entries_in_use_and_prepared_ones_are_not_evicted() {
    let (cache, _folder) = small_cache();
    let _in_use = add(&cache, 0);
    cache.protect(&key(99), &[add(&cache, 1)]).unwrap();
    (2..10).for_each(|number| drop(add(&cache, number)));
    assert_eq!(present(&cache), [0, 1, 7, 8, 9]);

    cache.protect(&key(99), &[]).unwrap();
    add(&cache, 10);
    assert_eq!(present(&cache), [0, 7, 8, 9, 10]);
}

#[test]
fn what_is_not_an_entry_is_never_removed() {
    let (cache, folder) = small_cache();
    let others = [folder.join("kernel/linux/file"), folder.join("photos").join("a".repeat(24)).join("file")];
    others.iter().for_each(|file| files::write(file, "mine").unwrap());
    (0..10).for_each(|number| drop(add(&cache, number)));
    assert!(cache.examine().damaged.is_empty() && others.iter().all(|file| file.exists()));
}

#[test]
fn an_entry_is_rebuilt_when_a_file_that_it_included_changes() {
    let (cache, folder) = small_cache();
    let mut builds = 0;
    for (text, expected) in [("a", 1), ("a", 1), ("b", 2), ("a", 2)] {
        fs::write(folder.join("header.h"), text).unwrap();
        let make = |_: &Path| {
            builds += 1;
            Ok(Ok(vec!["header.h".into()]))
        };
        cache.entry_with_includes(&key(1), &folder, make).unwrap().unwrap();
        assert_eq!(builds, expected);
    }
}
