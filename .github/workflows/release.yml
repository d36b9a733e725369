# Builds the editor and the engine packages. A tag such as v0.2.0 also gets a draft release that holds them.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  editor:
    strategy:
      matrix:
        include:
          # Built with MinGW, as the one that CI tests under Wine is.
          - { system: windows, runner: ubuntu-24.04 }
          - { system: macos, runner: macos-latest }
          # A program needs a glibc as new as the one that it was built with.
          - { system: linux, runner: ubuntu-22.04 }
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup update --no-self-update stable && rustup default stable && mkdir dist
      - if: matrix.system == 'windows'
        run: |
          sudo apt-get update
          sudo apt-get install -y gcc-mingw-w64-x86-64
          rustup target add x86_64-pc-windows-gnu
          package=$(tools/package-windows)
          cp "$package" dist
      - if: matrix.system == 'macos'
        run: |
          package=$(tools/package-macos)
          cp "$package" dist
      - if: matrix.system == 'linux'
        run: |
          cargo build --release --locked -p gasworks
          mkdir Gasworks
          cp target/release/gasworks editor/icon/gasworks.png LICENSE-APACHE LICENSE-MIT Gasworks
          tar -czf dist/gasworks-linux-x86_64.tar.gz Gasworks
      - uses: actions/upload-artifact@v4
        with:
          name: dist-editor-${{ matrix.system }}
          path: dist
          if-no-files-found: error

  libraries:
    strategy:
      matrix:
        include:
          - { system: windows-x86_64, runner: windows-latest }
          - { system: macos, runner: macos-latest }
          - { system: linux-x86_64, runner: ubuntu-22.04 }
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup update --no-self-update stable && rustup default stable
      - run: tools/build-libraries libraries
      - uses: actions/upload-artifact@v4
        with:
          name: libraries-${{ matrix.system }}
          path: libraries
          if-no-files-found: error

  engines:
    needs: libraries
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - run: mkdir dist
      - uses: actions/download-artifact@v4
        with:
          pattern: libraries-*
      - name: C, one package for each system
        run: |
          for folder in libraries-*; do
            name=gasworks-c-${folder#libraries-}
            cp -R "$folder/c" "$name"
            zip -r "dist/$name.zip" "$name"
          done
      - name: Godot, one addon for all systems
        run: |
          runtime/bindings/godot/package godot libraries-*/godot/*
          (cd godot && zip -r ../dist/gasworks-godot.zip .)
      - name: Unity and .NET, one package for all systems
        run: |
          runtime/bindings/csharp/package csharp libraries-*/c/lib/*.{dll,dylib,so}
          (cd csharp && zip -r ../dist/gasworks-csharp.zip .)
      - uses: actions/upload-artifact@v4
        with:
          name: dist-engines
          path: dist
          if-no-files-found: error

  release:
    if: github.ref_type == 'tag'
    needs: [editor, engines]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: dist-*
          merge-multiple: true
          path: dist
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --title "Gasworks $GITHUB_REF_NAME" --notes "See CHANGELOG.md." dist/*
        env:
          GH_TOKEN: ${{ github.token }}
